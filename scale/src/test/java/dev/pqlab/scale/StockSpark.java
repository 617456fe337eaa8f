package dev.pqlab.scale;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.StorageStatistics;
import org.apache.spark.sql.SparkSession;

/** Runs a file of SQL on Spark alone. After each statement it prints the bytes read from HDFS so far. */
public final class StockSpark {
    private StockSpark() {}

    public static void main(String[] script) throws IOException {
        try (SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", false)
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.sql.warehouse.dir", script[0] + ".warehouse")
                .getOrCreate()) {
            for (String statement : Files.readString(Path.of(script[0])).split(";\\s*\n")) {
                spark.sql(statement).collectAsList();
                StorageStatistics hdfs = FileSystem.getGlobalStorageStatistics().get("hdfs");
                System.out.println("bytes " + (hdfs == null ? 0 : hdfs.getLong("bytesRead")));
            }
        }
    }
}
