package dev.pqlab.scale;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** Hadoop's mini cluster, with one data node. */
final class Hdfs implements AutoCloseable {
    private final MiniDFSCluster cluster;

    Hdfs(Path folder) throws IOException {
        cluster = new MiniDFSCluster.Builder(new Configuration(), folder.toFile()).build();
    }

    String uri() {
        return "hdfs://127.0.0.1:" + cluster.getNameNodePort();
    }

    List<String> names(String folder) throws IOException {
        return Arrays.stream(cluster.getFileSystem().listStatus(new org.apache.hadoop.fs.Path(folder)))
                .map(entry -> entry.getPath().getName())
                .toList();
    }

    @Override
    public void close() {
        cluster.shutdown();
    }
}
