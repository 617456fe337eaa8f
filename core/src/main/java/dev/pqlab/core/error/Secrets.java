package dev.pqlab.core.error;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The credentials that this process was given, so that no message repeats one. */
public final class Secrets {
    private static final Pattern SECRET_KEY = Pattern.compile(
            "(?i).*(secret|password|access.key|session.token|account.key)[^.]*(\\.key|\\..*\\.net)?|(.*\\.)?(credential|token|authorization)");
    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?i)(?:[?&;]password=|://[^/@:]*:)([^&;@/]+)(?=[&;@]|$)");

    /** A shorter text would be found in ordinary words. */
    private static final int SHORTEST = 4;

    private static final Set<String> KNOWN = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private Secrets() {}

    /** Remembers a setting's value if its name says that it is secret, and any password within an address. */
    public static void note(String key, String value) {
        Stream<String> whole = SECRET_KEY.matcher(key).matches()
                ? Stream.of(value.strip(), value.strip().replaceFirst("^[^: ]*[: ]", ""))
                : Stream.empty();
        Stream<String> inAddress = key.toLowerCase(Locale.ROOT).endsWith("uri")
                ? PASSWORD_IN_URL
                        .matcher(value)
                        .results()
                        .map(found -> found.group(1))
                        .filter(text -> !text.matches("\\d+"))
                : Stream.empty();
        Stream.concat(whole, inAddress)
                .filter(secret -> secret.length() >= SHORTEST)
                .forEach(KNOWN::add);
    }

    public static String hiddenIn(String text) {
        String hidden = text;
        for (String secret : KNOWN) {
            hidden = hidden.replace(secret, "***");
        }
        return hidden;
    }

    /** The first line of a failure's message and of its deepest cause's, with no secret in them. */
    public static String wordsOf(Throwable failure) {
        return Stream.of(failure, ExceptionUtils.getRootCause(failure))
                .map(cause ->
                        requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName()))
                .map(message -> hiddenIn(message).lines().findFirst().orElse(""))
                .distinct()
                .collect(Collectors.joining(": "));
    }
}
