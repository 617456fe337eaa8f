package dev.pqlab.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.pqlab.core.store.StoredFile;
import dev.pqlab.reader.ReaderProfile;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.pqlab");

    @Test
    void modulesDependInOneDirection() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("core")
                .definedBy("dev.pqlab.core..")
                .layer("reader")
                .definedBy("dev.pqlab.reader..")
                .layer("writer")
                .definedBy("dev.pqlab.writer..")
                .layer("advisor")
                .definedBy("dev.pqlab.advisor..")
                .layer("analysis")
                .definedBy("dev.pqlab.analysis..")
                .layer("iceberg")
                .definedBy("dev.pqlab.iceberg..")
                .layer("delta")
                .definedBy("dev.pqlab.delta..")
                .layer("cli")
                .definedBy("dev.pqlab.cli..")
                .whereLayer("core")
                .mayNotAccessAnyLayer()
                .whereLayer("reader")
                .mayOnlyAccessLayers("core")
                .whereLayer("writer")
                .mayOnlyAccessLayers("core")
                .whereLayer("advisor")
                .mayOnlyAccessLayers("core", "reader", "writer")
                .whereLayer("iceberg")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("delta")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .check(MAIN);
    }

    @Test
    void decodersKnowNothingOfFiltersOrLogs() {
        noClasses()
                .that()
                .resideInAPackage("..reader.decode..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..core.expression..", "..reader.log..", "..reader.scan..")
                .check(MAIN);
    }

    @Test
    void onlyCountedInputReadsATablesBytes() {
        noClasses()
                .that()
                .resideInAPackage("dev.pqlab.reader..")
                .and()
                .resideOutsideOfPackage("..reader.input..")
                .should()
                .callMethod(StoredFile.class, "read", long.class, byte[].class, int.class, int.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAPackage("java.nio.channels..")
                .check(MAIN);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.pqlab.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void nothingThatScansOrSearchesKnowsAReadersName() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.pqlab.reader.*..", "dev.pqlab.advisor..")
                .should()
                .callMethod(ReaderProfile.class, "name")
                .check(MAIN);
    }

    @Test
    void renderersOpenNoFiles() {
        noClasses()
                .that()
                .resideInAnyPackage("..analysis.document..", "..analysis.report..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..core.store..", "..reader.table..", "..reader.snapshot..")
                .check(MAIN);
    }

    /** Any path that a user names may be remote. The listed classes touch only files that are known to be local. */
    @Test
    void pathsGoThroughTheirStore() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..core.store..", "..bench..", "..testkit..")
                .and()
                .haveNameNotMatching(
                        ".*\\.(PartWriter|TargetWriter|CompanionWriter|SpillFile|SortedRows|AtomicLocalFiles)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Files.class)
                .check(MAIN);
    }
}
