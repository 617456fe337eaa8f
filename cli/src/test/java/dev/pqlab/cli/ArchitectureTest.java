package dev.pqlab.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.pqlab.core.store.StoredFile;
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
                .layer("analysis")
                .definedBy("dev.pqlab.analysis..")
                .layer("cli")
                .definedBy("dev.pqlab.cli..")
                .whereLayer("core")
                .mayNotAccessAnyLayer()
                .whereLayer("reader")
                .mayOnlyAccessLayers("core")
                .whereLayer("writer")
                .mayOnlyAccessLayers("core")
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
}
