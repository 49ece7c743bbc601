package dev.sheaf.schema;

import dev.sheaf.model.FieldType;
import dev.sheaf.model.Match;
import dev.sheaf.model.Value;
import java.util.Optional;

/** Converts a scalar to the type of its field. */
final class Scalars {
  static final String INTEGER = "[-+]?[0-9]+";
  static final String NUMBER = "[-+]?(?:[0-9]+(?:\\.[0-9]*)?|\\.[0-9]+)(?:[eE][-+]?[0-9]+)?";
  static final String TRUE = "true|y|Y|yes|Yes|YES|on|On|ON";
  static final String FALSE = "false|n|N|no|No|NO|off|Off|OFF";

  private static final double EXACT_LONG = 0x1p63;
  private static final long EXACT_DOUBLE = 1L << 53;

  private Scalars() {}

  /** Takes a value that the schema accepts. Empty for a number that its field cannot hold. */
  static Optional<Value> convert(Match match, FieldType type) {
    Value value = match.value();
    try {
      return switch (type) {
        case STRING -> Optional.of(text(match));
        case INTEGER -> integer(value);
        case NUMBER -> number(value);
        case BOOLEAN ->
            Optional.of(
                value instanceof Value.Text text
                    ? new Value.Bool(text.text().matches(TRUE), value.origin())
                    : value);
        case LIST, OBJECT, ANY -> Optional.of(value);
      };
    } catch (NumberFormatException outOfRange) {
      return Optional.empty();
    }
  }

  private static Value text(Match match) {
    Value value = match.value();
    if (value instanceof Value.Num num && match.path().lastKey().endsWith("_id")) {
      // An id such as 0004417702913E12 only looks like a number.
      return new Value.Text(num.written(), value.origin());
    }
    return value instanceof Value.Text ? value : new Value.Text(match.text(), value.origin());
  }

  private static Optional<Value> integer(Value value) {
    if (value instanceof Value.Text text) {
      return Optional.of(new Value.Num(Long.parseLong(text.text()), value.origin()));
    }
    if (value instanceof Value.Num num && num.number() instanceof Double real) {
      return Math.abs(real) < EXACT_LONG
          ? Optional.of(new Value.Num(real.longValue(), value.origin()))
          : Optional.empty();
    }
    return Optional.of(value);
  }

  private static Optional<Value> number(Value value) {
    Value.Num num =
        value instanceof Value.Text text
            ? new Value.Num(Double.parseDouble(text.text()), text.text(), value.origin())
            : (Value.Num) value;
    boolean fits =
        num.number() instanceof Long whole
            ? -EXACT_DOUBLE <= whole && whole <= EXACT_DOUBLE
            : Double.isFinite(num.number().doubleValue());
    return fits ? Optional.of(num) : Optional.empty();
  }
}
