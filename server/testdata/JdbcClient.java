import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Uses a server that has TPC-H as a Java user would, and prints what it gets: JdbcClient ADDRESS PASSWORD. */
public class JdbcClient {
  public static void main(String[] args) throws SQLException {
    try (var connection = DriverManager.getConnection("jdbc:arrow-flight-sql://" + args[0] + "?useEncryption=false", "gqe", args[1]);
        var statement = connection.createStatement();
        var prepared = connection.prepareStatement("select n_name from nation where n_nationkey = ? and n_name like ?")) {
      System.out.println(connection.getMetaData().getDatabaseProductName());
      print(connection.getMetaData().getTables(null, null, "part%", null), "TABLE_NAME");
      print(connection.getMetaData().getColumns(null, null, "region", null), "COLUMN_NAME");
      print(statement.executeQuery("select count(*) as n from lineitem"), "n");
      prepared.setInt(1, 2);
      prepared.setString(2, "B%");
      print(prepared.executeQuery(), "n_name");
      statement.execute("create table made (k integer)");
      System.out.println(statement.executeUpdate("insert into made values (3), (4)"));
      statement.execute("set integer_division = true");
      print(statement.executeQuery("select max(k) / 3 as n from made"), "n");
    }
  }

  static void print(ResultSet rows, String column) throws SQLException {
    try (rows) {
      while (rows.next()) {
        System.out.println(rows.getString(column));
      }
    }
  }
}
