package dev.sheaf.databricks.build;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Marks a zip archive's entries as regular files. The JDK keeps their permissions but drops that
 * mark, and without it pip does not restore the execute bit.
 */
final class ZipModes {
  private static final int END_RECORD_BYTES = 22;
  private static final int END_SIGNATURE = 0x06054b50;
  private static final int ENTRY_BYTES = 46;
  private static final int ENTRY_SIGNATURE = 0x02014b50;
  private static final int MADE_ON_UNIX = 3;
  private static final int FILE_TYPE = 0xF000;
  private static final int REGULAR_FILE = 0x8000;

  private ZipModes() {}

  /** For an archive that the JDK has just written, and that therefore has no comment. */
  static void markRegularFiles(Path archive) throws IOException {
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
        int mode = unsigned(index, at + 40);
        boolean directory = index.get(at + ENTRY_BYTES + nameLength - 1) == '/';
        if (index.get(at + 5) == MADE_ON_UNIX && (mode & FILE_TYPE) == 0 && !directory) {
          index.putShort(at + 40, (short) (mode | REGULAR_FILE));
        }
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
