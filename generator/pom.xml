<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.wavesmith</groupId>
    <artifactId>wavesmith-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>wavesmith-generator</artifactId>
  <description>Turns the definitions into Java.</description>

  <properties>
    <shaded.jar>wavesmith-gen.jar</shaded.jar>
    <shaded.main>dev.wavesmith.generator.Main</shaded.main>
    <upstream.classes>dsl/target/classes/</upstream.classes>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-dsl</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.palantir.javapoet</groupId>
      <artifactId>javapoet</artifactId>
      <version>0.23.0</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
