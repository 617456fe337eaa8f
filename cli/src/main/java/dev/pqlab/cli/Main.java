package dev.pqlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.error.BadRequestException;
import dev.pqlab.core.error.PqlabException;
import dev.pqlab.core.io.Locations;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code pqlab} command. Results go to standard output; notes and errors to standard error. */
@Command(
        name = "pqlab",
        description =
                "Finds out what a table's layout costs its queries, and recommends a better one. With no command, it runs a small experiment.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpAutoWidth = true)
public final class Main {
    private static final int DATA_PROBLEM = 1;
    private static final int BAD_REQUEST = 2;
    private static final int OUTPUT_BUFFER_CHARACTERS = 1 << 16;

    @Option(names = "--debug", description = "Print a stack trace with an error.", scope = ScopeType.INHERIT)
    private boolean debug;

    private Main() {}

    public static void main(String[] arguments) {
        run(commands(), arguments.length == 0 ? new String[] {"run"} : arguments);
    }

    private static List<Subcommand> commands() {
        return List.of(
                new RunCommand(),
                new GenerateCommand(),
                new WriteCommand(),
                new QueryCommand(),
                new ExplainCommand(),
                new InspectCommand(),
                new CompareCommand(),
                new AdviseCommand(),
                new OptimizeCommand(),
                new CompletionCommand());
    }

    /** Runs one of some commands, and ends the process if it fails. */
    public static void run(List<Subcommand> commands, String... arguments) {
        // Messages are in English, so their numbers are too.
        Locale.setDefault(Locale.ROOT);
        // System.out would swallow a full disk or a closed pipe.
        Writer out = new BufferedWriter(
                new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), OUTPUT_BUFFER_CHARACTERS);
        int status =
                execute(commands, out, new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true), arguments);
        if (status != 0) {
            System.exit(status);
        }
    }

    /** Returns the exit status. */
    static int execute(Writer out, PrintWriter err, String... arguments) {
        return execute(commands(), out, err, arguments);
    }

    private static int execute(List<Subcommand> subcommands, Writer out, PrintWriter err, String... arguments) {
        Main main = new Main();
        Console console = new Console(out, err);
        CommandLine commands = new CommandLine(main);
        needed(subcommands, arguments).forEach(commands::addSubcommand);
        commands.registerConverter(Path.class, Locations::of)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(out))
                .setErr(err)
                .setParameterExceptionHandler((failure, unused) -> failure.getCause() instanceof PqlabException cause
                        ? main.report(cause, console)
                        : refuse(failure, console))
                .setExecutionStrategy(parsed -> Objects.requireNonNullElseGet(
                        CommandLine.executeHelpRequest(parsed), () -> main.runChosen(parsed, console)));
        try {
            int status = commands.execute(withHelpAsOption(arguments));
            if (status == 0) {
                out.flush();
            }
            return status;
        } catch (IOException | OutOfMemoryError | StackOverflowError e) {
            return main.report(e, console);
        }
    }

    /** Reading a command's options takes long, so the others are left out once one is named. Completion lists them all. */
    private static List<Subcommand> needed(List<Subcommand> all, String[] arguments) {
        List<Subcommand> named = all.stream()
                .filter(command -> !(command instanceof CompletionCommand))
                .filter(command -> arguments.length > 0
                        && command.getClass()
                                .getAnnotation(Command.class)
                                .name()
                                .equals(arguments[0]))
                .toList();
        return named.isEmpty() ? all : named;
    }

    private int runChosen(CommandLine.ParseResult parsed, Console console) {
        if (!parsed.hasSubcommand()) {
            throw new ParameterException(parsed.commandSpec().commandLine(), "Missing required subcommand");
        }
        try {
            ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(console);
            return 0;
        } catch (IOException | RuntimeException e) {
            return report(e, console);
        }
    }

    /** People try {@code help query} before {@code query --help}. */
    private static String[] withHelpAsOption(String[] arguments) {
        return arguments.length > 0 && arguments[0].equals("help")
                ? Stream.concat(Arrays.stream(arguments).skip(1), Stream.of("--help"))
                        .toArray(String[]::new)
                : arguments;
    }

    private static int refuse(ParameterException failure, Console console) {
        List<String> near =
                failure instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        String help = "; see " + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help";
        console.error(failure.getMessage() + (near.isEmpty() ? help : "; did you mean " + near.get(0) + "?"));
        return BAD_REQUEST;
    }

    private int report(Throwable thrown, Console console) {
        Throwable failure = thrown instanceof UncheckedIOException ? requireNonNull(thrown.getCause()) : thrown;
        // A reader such as head has seen all that it wants.
        if (!(failure instanceof IOException
                && String.valueOf(failure.getMessage()).contains("Broken pipe"))) {
            console.error(describe(failure));
        }
        if (debug) {
            console.trace(failure);
        }
        return failure instanceof BadRequestException || failure instanceof InvalidPathException
                ? BAD_REQUEST
                : DATA_PROBLEM;
    }

    private static String describe(Throwable failure) {
        if (failure instanceof PqlabException || failure instanceof InvalidPathException) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof OutOfMemoryError) {
            return "out of memory: this job needs more than the %d MB of Java's heap; raise it with PQLAB_OPTS=-Xmx8g"
                    .formatted(Runtime.getRuntime().maxMemory() >> 20);
        }
        return failure instanceof IOException
                ? "cannot write the output: " + failure.getMessage()
                : "internal error: " + failure + "; --debug shows where";
    }

    /** Reads the version from the jar. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "pqlab " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
