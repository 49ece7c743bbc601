package dev.sheaf.schema;

import dev.sheaf.model.FieldType;
import java.util.List;

/**
 * What the schema says of one place, for an editor.
 *
 * @param values those that it takes or suggests
 * @param fallback its default; empty text for none
 */
public record Description(
    FieldType type, String text, List<String> values, String fallback, boolean deprecated) {}
