<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>${project.basedir}/../bin/pqlab</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>*.md</include>
        <include>bin/jvm.options</include>
        <include>docs/*</include>
        <include>data/experiments/*</include>
        <include>data/readers/*</include>
        <include>data/workloads/*</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}</directory>
      <outputDirectory>lib</outputDirectory>
      <includes>
        <include>pqlab.jar</include>
        <include>classes.txt</include>
      </includes>
    </fileSet>
    <!-- Only once the S3 connector has been built. -->
    <fileSet>
      <directory>${project.basedir}/../s3/target/lib</directory>
      <outputDirectory>lib/s3</outputDirectory>
    </fileSet>
  </fileSets>
</assembly>
