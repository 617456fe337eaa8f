<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pqlab</groupId>
    <artifactId>pqlab</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>pqlab-engines</artifactId>
  <description>Runs real Spark, DuckDB, pyarrow and Trino on local files, and counts what they read</description>

  <properties>
    <!-- The tests start the engines, so the profile "engines" turns them on. -->
    <engines.skip>true</engines.skip>
    <test.compiler/>
    <forkCount>1</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pqlab</groupId>
      <artifactId>pqlab-analysis</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pqlab</groupId>
      <artifactId>pqlab-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.pqlab</groupId>
      <artifactId>pqlab-iceberg</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pqlab</groupId>
      <artifactId>pqlab-delta</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pqlab</groupId>
      <artifactId>pqlab-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- This is test code, which the type and nullness checks leave out. -->
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <excludes>
            <!-- They run from their source, on their engine's own classpath. -->
            <exclude>**/SparkShell.java</exclude>
            <exclude>**/TrinoShell.java</exclude>
          </excludes>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.self="override"/>
              <annotationProcessorPaths combine.self="override"/>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skipTests>${engines.skip}</skipTests>
          <environmentVariables>
            <!-- Some partitions have names that are not ASCII. -->
            <LC_ALL>C.UTF-8</LC_ALL>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>engines</id>
      <properties>
        <engines.skip>${skipTests}</engines.skip>
      </properties>
      <!-- These add nothing to the classpath. They make Maven gather the engines' jars before the tests need them. -->
      <dependencies>
        <dependency>
          <groupId>dev.pqlab</groupId>
          <artifactId>pqlab-spark-home</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>dev.pqlab</groupId>
          <artifactId>pqlab-trino-home</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>dev.pqlab</groupId>
          <artifactId>pqlab-lake-home</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
