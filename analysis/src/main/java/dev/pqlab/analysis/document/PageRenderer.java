package dev.pqlab.analysis.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** Shows blocks as one HTML page that needs no network. The template engine escapes every text, the script's data too. */
public final class PageRenderer {
    private final Template template = Mustache.compiler().compile(resource("block.html"));

    private PageRenderer() {}

    /** The origin goes in a comment on the second line. */
    public static String page(String title, String origin, List<Block> blocks) {
        boolean explores = blocks.stream().anyMatch(Block.ReadExplorer.class::isInstance);
        return Mustache.compiler()
                .compile(resource("page.html"))
                .execute(Map.of(
                        "title",
                        title,
                        "origin",
                        origin,
                        "style",
                        resource("page.css"),
                        "body",
                        new PageRenderer().html(blocks, false),
                        "script",
                        resource("page.js") + (explores ? resource("explorer.js") : "")));
    }

    /** The template has a part for each kind of block, under the name of its class. */
    private String html(List<Block> blocks, boolean sortable) {
        StringBuilder html = new StringBuilder();
        for (Block block : blocks) {

            String inner = html(block.blocks(), block instanceof Block.Folded);
            html.append(template.execute(
                    Map.of(block.getClass().getSimpleName(), block, "inner", inner, "sortable", sortable)));
        }
        return html.toString();
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(PageRenderer.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
