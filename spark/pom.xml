<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pqlab</groupId>
    <artifactId>pqlab</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>pqlab-spark</artifactId>
  <description>Rewrites and scans on Spark, as one jar for spark-submit</description>

  <dependencies>
    <dependency>
      <groupId>dev.pqlab</groupId>
      <artifactId>pqlab-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>pqlab-spark</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Shading replaces this jar, and must not start from its own last result. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- Spark supplies Hadoop, logging and the native codecs. Nothing here generates tables or draws progress. -->
                  <exclude>org.apache.hadoop:*</exclude>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>commons-logging:*</exclude>
                  <exclude>org.xerial.snappy:*</exclude>
                  <exclude>com.github.luben:*</exclude>
                  <exclude>com.google.*:*</exclude>
                  <exclude>io.trino.tpch:*</exclude>
                  <exclude>me.tongfei:*</exclude>
                  <exclude>org.jline:*</exclude>
                  <exclude>javax.annotation:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <!-- Spark has other versions of these, Parquet 1.17 above all. -->
              <relocations>
                <relocation>
                  <pattern>org.apache.parquet</pattern>
                  <shadedPattern>dev.pqlab.shaded.org.apache.parquet</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>shaded.parquet</pattern>
                  <shadedPattern>dev.pqlab.shaded.shaded.parquet</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.avro</pattern>
                  <shadedPattern>dev.pqlab.shaded.org.apache.avro</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons</pattern>
                  <shadedPattern>dev.pqlab.shaded.org.apache.commons</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml.jackson</pattern>
                  <shadedPattern>dev.pqlab.shaded.com.fasterxml.jackson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.yaml</pattern>
                  <shadedPattern>dev.pqlab.shaded.org.yaml</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>it.unimi.dsi</pattern>
                  <shadedPattern>dev.pqlab.shaded.it.unimi.dsi</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.roaringbitmap</pattern>
                  <shadedPattern>dev.pqlab.shaded.org.roaringbitmap</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.airlift</pattern>
                  <shadedPattern>dev.pqlab.shaded.io.airlift</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.locationtech</pattern>
                  <shadedPattern>dev.pqlab.shaded.org.locationtech</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.pqlab.spark.SparkMain</mainClass>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
