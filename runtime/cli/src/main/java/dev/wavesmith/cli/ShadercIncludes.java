package dev.wavesmith.cli;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.util.shaderc.Shaderc;
import org.lwjgl.util.shaderc.ShadercIncludeResolve;
import org.lwjgl.util.shaderc.ShadercIncludeResult;
import org.lwjgl.util.shaderc.ShadercIncludeResultRelease;

/** Answers the {@code #include} lines of one translation, and owns the native memory for that. */
final class ShadercIncludes implements AutoCloseable {
  private static final int MAX_DEPTH = 64;

  private final Map<String, String> files;
  private final List<Runnable> releases = new ArrayList<>();

  ShadercIncludes(Map<String, String> files) {
    this.files = files;
  }

  void install(long options) {
    ShadercIncludeResolve resolve =
        ShadercIncludeResolve.create(
            (user, requested, type, requester, depth) ->
                answer(MemoryUtil.memUTF8(requested), MemoryUtil.memUTF8(requester), depth));
    ShadercIncludeResultRelease release = ShadercIncludeResultRelease.create((user, result) -> {});
    releases.add(resolve::free);
    releases.add(release::free);
    Shaderc.shaderc_compile_options_set_include_callbacks(options, resolve, release, 0);
  }

  private long answer(String requested, String requester, long depth) {
    String sibling = requester.substring(0, requester.lastIndexOf('/') + 1) + requested;
    String path = files.containsKey(sibling) ? sibling : requested;
    String text = files.get(path);
    // An empty name marks the content as an error message.
    if (depth > MAX_DEPTH) {
      return result("", "includes are nested more than " + MAX_DEPTH + " deep");
    }
    return text == null
        ? result("", "only the virtual files of a script can be included")
        : result(path, text);
  }

  private long result(String name, String content) {
    ShadercIncludeResult result =
        ShadercIncludeResult.calloc().source_name(copy(name)).content(copy(content));
    releases.add(result::free);
    return result.address();
  }

  private ByteBuffer copy(String text) {
    ByteBuffer bytes = MemoryUtil.memUTF8(text);
    releases.add(() -> MemoryUtil.memFree(bytes));
    return bytes.slice(0, bytes.remaining() - 1);
  }

  @Override
  public void close() {
    releases.forEach(Runnable::run);
  }
}
