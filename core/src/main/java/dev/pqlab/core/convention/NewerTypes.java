package dev.pqlab.core.convention;

import static java.util.Objects.requireNonNullElse;

import dev.pqlab.core.convention.Declarations.Declared;
import dev.pqlab.core.error.UnsupportedDataException;
import dev.pqlab.core.schema.Column;
import dev.pqlab.core.schema.Schema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Logical types that are newer than parquet-java, which would drop them. A copy gets each one's own bytes. */
public final class NewerTypes implements Convention {
    /** Followed by a column's name. The value is its type in Base64, or empty if the type is on a nested field. */
    private static final String KEY = TableMetadata.CARRIED + "logical_type.";

    /** Thrift's code for the type. */
    private static final byte STRUCT = 12;

    private final Declarations<String> types;

    NewerTypes(Schema table) {
        types = new Declarations<>(table);
    }

    /** The keys for a footer, given both parsed and as its bytes. */
    public static Map<String, String> keysOf(FileMetaData footer, ByteBuffer bytes) {
        Map<String, String> keys = new HashMap<>();
        List<SchemaElement> elements = footer.getSchema();
        int[] columnOf = columnOfEach(elements);
        for (int index = 1; index < elements.size(); index++) {
            SchemaElement element = elements.get(index);
            if (element.isSetLogicalType() && element.getLogicalType().getSetField() == null) {
                int column = columnOf[index];
                boolean flat = column == index && element.getNum_children() == 0;
                keys.put(
                        KEY + elements.get(column).getName(),
                        flat ? Base64.getEncoder().encodeToString(typeAt(index, bytes)) : "");
            }
        }
        return keys;
    }

    /** For each element of a schema, which lists them depth first, the place of the column that it is or is within. */
    private static int[] columnOfEach(List<SchemaElement> elements) {
        int[] columnOf = new int[elements.size()];
        int fieldsToCome = 0;
        for (int index = 1; index < elements.size(); index++) {
            columnOf[index] = fieldsToCome == 0 ? index : columnOf[index - 1];
            fieldsToCome = Math.max(0, fieldsToCome - 1) + elements.get(index).getNum_children();
        }
        return columnOf;
    }

    private static byte[] typeAt(int element, ByteBuffer footer) {
        ByteArrayInputStream in =
                new ByteArrayInputStream(footer.array(), footer.arrayOffset() + footer.position(), footer.remaining());
        try {
            TProtocol thrift = new TCompactProtocol(new TIOStreamTransport(in));
            enter(thrift, FileMetaData._Fields.SCHEMA.getThriftFieldId());
            thrift.readListBegin();
            for (int before = 0; before < element; before++) {
                TProtocolUtil.skip(thrift, STRUCT);
            }
            enter(thrift, SchemaElement._Fields.LOGICAL_TYPE.getThriftFieldId());
            int left = in.available();
            in.mark(left);
            TProtocolUtil.skip(thrift, STRUCT);
            int length = left - in.available();
            in.reset();
            return in.readNBytes(length);
        } catch (TException | IOException e) {
            throw new IllegalStateException("the footer was parsed before", e);
        }
    }

    private static void enter(TProtocol struct, short id) throws TException {
        struct.readStructBegin();
        for (TField field = struct.readFieldBegin(); field.id != id; field = struct.readFieldBegin()) {
            TProtocolUtil.skip(struct, field.type);
        }
    }

    /** Whether a table's keys carry such a type for a column. */
    public static boolean hasOne(String column, Map<String, String> keys) {
        return keys.containsKey(KEY + column);
    }

    /** Gives a footer's columns their newer types, in a form that can be written but not read. Returns those columns. */
    public static Set<SchemaElement> restore(FileMetaData footer, Map<String, String> keys) {
        Set<SchemaElement> restored = Collections.newSetFromMap(new IdentityHashMap<>());
        int[] columnOf = columnOfEach(footer.getSchema());
        for (int index = 1; index < columnOf.length; index++) {
            SchemaElement element = footer.getSchema().get(index);
            String type = columnOf[index] == index ? keys.get(KEY + element.getName()) : null;
            if (type != null) {
                restored.add(element.setLogicalType(new LogicalType() {
                    @Override
                    public void write(TProtocol out) throws TException {
                        out.getTransport().write(Base64.getDecoder().decode(type));
                    }
                }));
            }
        }
        return restored;
    }

    @Override
    public boolean owns(String key) {
        return key.startsWith(KEY);
    }

    @Override
    public boolean add(TableMetadata.File file) {
        types.add(file, name -> {
            String type = file.keys().get(KEY + name);
            if ("".equals(type)) {
                throw new UnsupportedDataException(
                        file.name() + ", column " + name,
                        "a field has a logical type that is newer than pqlab, and a copy would lose it; make that field a column of its own");
            }
            return requireNonNullElse(type, "");
        });
        return true;
    }

    @Override
    public Map<String, String> merged(Schema table) {
        Map<String, String> keys = new HashMap<>();
        for (Column column : table.columns()) {
            List<Declared<String>> declared = types.of(column);
            Declarations.requireOneMeaning(
                    column, declared, type -> type.isEmpty() ? "" : "a newer logical type (" + type + ")");
            declared.stream()
                    .filter(own -> !own.type().isEmpty())
                    .forEach(own -> keys.put(KEY + column.name(), own.type()));
        }
        return keys;
    }
}
