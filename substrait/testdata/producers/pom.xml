<!-- Only lists the jars that IsthmusPlans.java needs. The Makefile gives the version. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>gqe</groupId>
  <artifactId>isthmus-plans</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>io.substrait</groupId>
      <artifactId>isthmus</artifactId>
      <version>${isthmus.version}</version>
    </dependency>
  </dependencies>
</project>
