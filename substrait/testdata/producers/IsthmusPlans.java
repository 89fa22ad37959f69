import io.substrait.isthmus.SqlToSubstrait;
import io.substrait.isthmus.sql.SubstraitCreateStatementParser;
import io.substrait.plan.PlanProtoConverter;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes Isthmus's Substrait plan for each query: java IsthmusPlans.java QUERIES OUT.
 *
 * <p>QUERIES is a folder with schema.sql and q*.sql. Each plan goes to OUT/NAME.pb.
 */
public class IsthmusPlans {
  public static void main(String[] args) throws Exception {
    Path queries = Path.of(args[0]), out = Path.of(args[1]);
    var catalog = SubstraitCreateStatementParser.processCreateStatementsToCatalog(Files.readString(queries.resolve("schema.sql")));
    try (var files = Files.newDirectoryStream(queries, "q*.sql")) {
      for (Path query : files) {
        // Q11 has a column of this name, which Calcite reserves.
        String sql = Files.readString(query).replaceAll("\\bvalue\\b", "\"VALUE\"");
        var plan = new PlanProtoConverter().toProto(new SqlToSubstrait().convert(sql, catalog));
        Files.write(out.resolve(query.getFileName().toString().replace(".sql", ".pb")), plan.toByteArray());
      }
    }
  }
}
