package dev.pqlab.scale;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.commons.io.input.BrokenInputStream;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.jclouds.ContextBuilder;
import org.jclouds.blobstore.BlobStore;
import org.jclouds.blobstore.BlobStoreContext;
import org.jclouds.blobstore.domain.Blob;
import org.jclouds.blobstore.domain.StorageMetadata;
import org.jclouds.blobstore.options.CopyOptions;
import org.jclouds.blobstore.options.GetOptions;
import org.jclouds.blobstore.options.ListContainerOptions;
import org.jclouds.blobstore.options.PutOptions;
import org.jclouds.blobstore.util.ForwardingBlobStore;
import org.jclouds.io.MutableContentMetadata;
import org.jclouds.rest.AuthorizationException;

/** S3Proxy on loopback, with one bucket in memory. It records the ranges that it is asked for, and can fail. */
final class S3Server implements AutoCloseable {
    static final String URI_OF_BUCKET = "s3a://lake";
    static final String ACCESS_KEY = "dummy-access-key";
    static final String SECRET_KEY = "dummy/secret+key";
    private static final String BUCKET = "lake";

    /** One GET. */
    record Get(String key, long offset, long length) {}

    final Collection<Get> gets = new ConcurrentLinkedQueue<>();

    /** How many more long answers to cut off half way. */
    final AtomicInteger answersToCut = new AtomicInteger();

    /** The first bytes of data of a file are sent only once so many files have asked for theirs. */
    volatile CountDownLatch together = new CountDownLatch(0);

    volatile Predicate<String> refusesToWrite = key -> false;

    private final BlobStoreContext context =
            ContextBuilder.newBuilder("transient").credentials("none", "none").build(BlobStoreContext.class);
    private final S3Proxy proxy;

    S3Server() throws Exception {
        context.getBlobStore().createContainerInLocation(null, BUCKET);
        proxy = S3Proxy.builder()
                .blobStore(new Watched(context.getBlobStore()))
                .endpoint(URI.create("http://127.0.0.1:0"))
                .awsAuthentication(AuthenticationType.AWS_V4, ACCESS_KEY, SECRET_KEY)
                .ignoreUnknownHeaders(true)
                .build();
        proxy.start();
    }

    Map<String, String> settings() {
        return new HashMap<>(Map.of(
                "fs.s3a.endpoint", "http://127.0.0.1:" + proxy.getPort(),
                "fs.s3a.endpoint.region", "us-east-1",
                "fs.s3a.path.style.access", "true",
                "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "fs.s3a.access.key", ACCESS_KEY,
                "fs.s3a.secret.key", SECRET_KEY,
                "fs.s3a.retry.limit", "2",
                "fs.s3a.retry.interval", "10ms",
                "fs.s3a.attempts.maximum", "0"));
    }

    void put(String key, Path file) throws IOException {
        put(key, Files.readAllBytes(file));
    }

    void put(String key, byte[] bytes) {
        BlobStore store = context.getBlobStore();
        store.putBlob(BUCKET, store.blobBuilder(key).payload(bytes).build());
    }

    /** Null if there is no such object. */
    byte[] get(String key) throws IOException {
        Blob blob = context.getBlobStore().getBlob(BUCKET, key);
        return blob == null ? null : blob.getPayload().openStream().readAllBytes();
    }

    List<String> keys(String prefix) {
        return context
                .getBlobStore()
                .list(BUCKET, ListContainerOptions.Builder.prefix(prefix).recursive())
                .stream()
                .map(StorageMetadata::getName)
                .toList();
    }

    long bytesServed() {
        return gets.stream().mapToLong(Get::length).sum();
    }

    private final class Watched extends ForwardingBlobStore {
        Watched(BlobStore store) {
            super(store);
        }

        @Override
        public Blob getBlob(String container, String key, GetOptions options) {
            Blob blob = super.getBlob(container, key, options);
            long length = blob.getMetadata().getContentMetadata().getContentLength();
            gets.add(new Get(
                    key,
                    options.getRanges().isEmpty()
                            ? 0
                            : Long.parseLong(options.getRanges().get(0).split("-")[0]),
                    length));
            if (options.getRanges().stream().anyMatch(range -> range.startsWith("4-"))) {
                together.countDown();
                if (!Uninterruptibles.awaitUninterruptibly(together, Duration.ofMinutes(1))) {
                    throw new IllegalStateException("the files were asked for in turn");
                }
            }
            if (length > 20_000 && answersToCut.getAndDecrement() > 0) {
                try {
                    MutableContentMetadata claimed = blob.getPayload().getContentMetadata();
                    blob.setPayload(new SequenceInputStream(
                            new ByteArrayInputStream(
                                    blob.getPayload().openStream().readNBytes((int) length / 2)),
                            new BrokenInputStream()));
                    blob.getPayload().setContentMetadata(claimed);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            return blob;
        }

        @Override
        public String putBlob(String container, Blob blob, PutOptions options) {
            requireWritable(blob.getMetadata().getName());
            return super.putBlob(container, blob, options);
        }

        @Override
        public String copyBlob(String fromContainer, String from, String toContainer, String to, CopyOptions options) {
            requireWritable(to);
            return super.copyBlob(fromContainer, from, toContainer, to, options);
        }

        private void requireWritable(String key) {
            if (refusesToWrite.test(key)) {
                throw new AuthorizationException("refused");
            }
        }
    }

    @Override
    public void close() throws Exception {
        proxy.stop();
        context.close();
    }
}
