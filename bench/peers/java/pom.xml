<!-- Only fetches Jackson. The worker is one source file, which `java` runs as it is. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>broadhead</groupId>
  <artifactId>jackson-worker</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>3.3.1</version>
    </dependency>
  </dependencies>
</project>
