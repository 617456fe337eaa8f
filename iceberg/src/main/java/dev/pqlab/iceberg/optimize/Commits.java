package dev.pqlab.iceberg.optimize;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.error.Secrets;
import dev.pqlab.core.error.StorageException;
import dev.pqlab.iceberg.IcebergTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/** Commits rewritten files. It deletes no file, since even a commit that failed may have happened. */
final class Commits {
    private static final String LAYOUT_PROPERTY = "pqlab.layout";

    private final IcebergTable named;
    private final OptimizePlan plan;
    private final Table table;
    private final Snapshot start;
    private final List<Long> snapshots = new ArrayList<>();

    Commits(IcebergTable named, OptimizePlan plan) {
        this.named = named;
        this.plan = plan;
        table = named.live();
        start = named.table().currentSnapshot();
    }

    /** The ids of those that were made, in order. */
    List<Long> snapshots() {
        return snapshots;
    }

    /**
     * Empty if the files are replaced, and otherwise why not. Another writer may have removed an old file, or deleted rows of it by
     * position. Its equality deletes stay in force, since the new files get the sequence number of the snapshot that was read.
     */
    Optional<String> replace(List<FileGroup> groups, List<NewFiles> written) {
        RewriteFiles rewrite =
                table.newRewrite().validateFromSnapshot(start.snapshotId()).dataSequenceNumber(start.sequenceNumber());
        groups.stream().flatMap(group -> group.entries().stream()).forEach(entry -> {
            rewrite.deleteFile(entry.file());
            entry.deleteFiles().stream().filter(ContentFileUtil::isDV).forEach(rewrite::deleteFile);
        });
        written.forEach(each -> each.files().forEach(rewrite::addFile));
        return commit(rewrite);
    }

    /** Takes the delete files out of the table that apply to none of its data files, and returns their number. */
    int dropIdleDeletes() {
        table.refresh();
        Snapshot now = table.currentSnapshot();
        DeleteFileSet idle = DeleteFileSet.create();
        try {
            for (ManifestFile manifest : now.deleteManifests(table.io())) {
                try (ManifestReader<DeleteFile> files =
                        ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
                    files.forEach(file -> idle.add(file.copyWithoutStats()));
                }
            }
            if (idle.isEmpty()) {
                return 0;
            }
            try (CloseableIterable<FileScanTask> tasks =
                    table.newScan().useSnapshot(now.snapshotId()).planFiles()) {
                tasks.forEach(task -> task.deletes().stream()
                        .filter(deletes -> mayApply(deletes, task.file()))
                        .forEach(idle::remove));
            }
        } catch (IOException e) {
            throw new StorageException(named.source().path(), e);
        }
        if (idle.isEmpty()) {
            return 0;
        }
        RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(now.snapshotId());
        idle.forEach(rewrite::deleteFile);
        return commit(rewrite).isEmpty() ? idle.size() : 0;
    }

    /** Iceberg pairs a file with all of its partition's positions that are as new as its rows. Older ones than the file cannot name it. */
    static boolean mayApply(DeleteFile deletes, DataFile file) {
        return deletes.content() == FileContent.EQUALITY_DELETES
                || file.fileSequenceNumber() == null
                || !OptimizePlan.MARKED.matcher(file.location()).find()
                || deletes.dataSequenceNumber() >= file.fileSequenceNumber();
    }

    private Optional<String> commit(RewriteFiles rewrite) {
        String token = plan.mark() + UUID.randomUUID();
        // Where it is unsure of the outcome, the library could remove the manifests of a commit that happened.
        rewrite.set(LAYOUT_PROPERTY, token).deleteWith(file -> {});
        RuntimeException failure = null;
        try {
            rewrite.commit();
        } catch (RuntimeException e) {
            failure = e;
        }
        Optional<Long> made = snapshotWith(token, failure);
        made.ifPresent(snapshots::add);
        if (failure == null || made.isPresent()) {
            return Optional.empty();
        }
        if (failure instanceof ValidationException || failure instanceof CommitFailedException) {
            return Optional.of(Secrets.wordsOf(failure));
        }
        throw failure instanceof CommitStateUnknownException ? unknown(failure) : failure;
    }

    private Optional<Long> snapshotWith(String token, @Nullable RuntimeException failure) {
        try {
            table.refresh();
        } catch (RuntimeException unreachable) {
            throw unknown(requireNonNullElse(failure, unreachable));
        }
        return StreamSupport.stream(table.snapshots().spliterator(), false)
                .filter(snapshot -> snapshot.summary() != null
                        && token.equals(snapshot.summary().get(LAYOUT_PROPERTY)))
                .map(Snapshot::snapshotId)
                .findFirst();
    }

    private StorageException unknown(RuntimeException failure) {
        return new StorageException(
                named.source().path(),
                "it is not known whether the last commit happened (" + Secrets.wordsOf(failure)
                        + "). The table has the same rows either way, and no file was deleted. Run the command again");
    }
}
