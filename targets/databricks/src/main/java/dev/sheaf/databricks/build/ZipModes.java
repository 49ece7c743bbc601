package dev.sheaf.databricks.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/** Writes Unix modes into a zip archive's index. The JDK cannot, in the form that pip reads. */
final class ZipModes {
  private static final int END_RECORD_BYTES = 22;
  private static final int END_SIGNATURE = 0x06054b50;
  private static final int ENTRY_BYTES = 46;
  private static final int ENTRY_SIGNATURE = 0x02014b50;
  private static final byte MADE_ON_UNIX = 3;
  private static final short PLAIN_FILE = Integer.valueOf("100644", 8).shortValue();
  private static final short EXECUTABLE_FILE = Integer.valueOf("100755", 8).shortValue();

  private ZipModes() {}

  /** For an archive that the JDK has just written, and that therefore has no comment. */
  static void set(Path archive, Set<String> executables) throws IOException {
    try (FileChannel file =
        FileChannel.open(archive, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer end = read(file, file.size() - END_RECORD_BYTES);
      long start = Integer.toUnsignedLong(end.getInt(16));
      if (end.getInt(0) != END_SIGNATURE || end.getInt(16) == -1) {
        throw new IOException("the archive is larger than 4 GiB");
      }
      ByteBuffer index = read(file, start);
      for (int at = 0; index.getInt(at) == ENTRY_SIGNATURE; ) {
        int nameLength = unsigned(index, at + 28);
        byte[] name = new byte[nameLength];
        index.get(at + ENTRY_BYTES, name);
        index.put(at + 5, MADE_ON_UNIX);
        index.putShort(
            at + 40, executables.contains(new String(name, UTF_8)) ? EXECUTABLE_FILE : PLAIN_FILE);
        at += ENTRY_BYTES + nameLength + unsigned(index, at + 30) + unsigned(index, at + 32);
      }
      while (index.hasRemaining()) {
        file.write(index, start + index.position());
      }
    }
  }

  private static ByteBuffer read(FileChannel file, long from) throws IOException {
    return ByteBuffer.wrap(Channels.newInputStream(file.position(from)).readAllBytes())
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  private static int unsigned(ByteBuffer bytes, int at) {
    return Short.toUnsignedInt(bytes.getShort(at));
  }
}
