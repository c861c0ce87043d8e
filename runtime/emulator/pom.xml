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

  <artifactId>wavesmith-emulator</artifactId>
  <description>Runs code objects, NIR and AmberScript without a GPU.</description>

  <properties>
    <upstream.classes>runtime/compiler/target/classes/ generated/tools/target/classes/</upstream.classes>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-compiler</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-generated-tools</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.wavesmith</groupId>
      <artifactId>wavesmith-generator</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
