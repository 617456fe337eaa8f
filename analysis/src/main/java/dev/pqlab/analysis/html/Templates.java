package dev.pqlab.analysis.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import dev.pqlab.analysis.report.CostText;
import dev.pqlab.core.io.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the pages share: their top, their style and their bars. The template engine escapes every text. */
final class Templates {
    private Templates() {}

    /** The model has a title and a finding for the top of the page, and a script if the page may run one. */
    static void write(String template, Map<String, Object> model, Path file) {
        Map<String, Object> styled = new HashMap<>(model);
        styled.put("style", resource("report.css"));
        String page = Mustache.compiler()
                .withLoader(part -> new StringReader(resource(part + ".html")))
                .compile(resource(template))
                .execute(styled);
        AtomicFile.write(file, out -> out.write(page.getBytes(UTF_8)));
    }

    static String resource(String name) {
        try (InputStream in = requireNonNull(Templates.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One line of {@code bars.html}. */
    static Map<String, Object> bar(String label, double bytes, double most, @Nullable Long requests, boolean best) {
        return Map.of(
                "layout",
                label,
                "width",
                width(bytes, most),
                "size",
                CostText.size(bytes),
                "requests",
                requests == null ? "" : CostText.count(requests) + " req.",
                "best",
                best);
    }

    /** In percent, for CSS. */
    static String width(double part, double whole) {
        return String.format(Locale.ROOT, "%.1f", whole == 0 ? 0 : 100 * part / whole);
    }
}
