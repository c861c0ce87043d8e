<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.wavesmith</groupId>
    <artifactId>wavesmith-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>wavesmith-generated-tools</artifactId>
  <description>The generated part of the emulator, the interpreter and the disassembler.</description>

  <properties>
    <generated.part>tools</generated.part>
    <upstream.classes>runtime/core/target/classes/</upstream.classes>
  </properties>

  <dependencies>
    <!-- Not the compiler's part, so that the edit of a rule does not compile this one again. -->
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Provided: it runs in this build and reaches no dependent module. -->
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-generator</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
