package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.emulator.amber.SourceText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.util.shaderc.Shaderc;
import org.lwjgl.util.shaderc.ShadercIncludeResolve;
import org.lwjgl.util.shaderc.ShadercIncludeResult;
import org.lwjgl.util.shaderc.ShadercIncludeResultRelease;

/** Answers the {@code #include} lines of one translation, and owns the native memory for that. */
final class ShadercIncludes implements AutoCloseable {
  private static final int MAX_DEPTH = 64;

  private final Map<String, String> files;
  private final @Nullable Path script;
  private final List<Path> folders;
  private final List<Runnable> releases = new ArrayList<>();

  ShadercIncludes(Map<String, String> files, @Nullable Path script, List<Path> folders) {
    this.folders = folders;
    this.files = files;
    this.script = script;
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
    // An empty name marks the content as an error message.
    if (depth > MAX_DEPTH) {
      return result("", "includes are nested more than " + MAX_DEPTH + " deep");
    }
    String sibling = requester.substring(0, requester.lastIndexOf('/') + 1) + requested;
    List<String> paths = List.of(SourceText.normalPath(sibling), SourceText.normalPath(requested));
    for (String path : paths) {
      String text = files.get(path);
      if (text != null) {
        return result(path, text);
      }
    }
    // No exception may pass through the native caller.
    try {
      return script == null ? ofFile(requested, requester) : ofScript(script, paths);
    } catch (IOException | InvalidPathException | CompileException e) {
      return result("", "cannot read it: " + e.getMessage());
    }
  }

  private long ofScript(Path beside, List<String> paths) throws IOException {
    for (String path : paths) {
      if (Files.isRegularFile(beside.resolveSibling(path))) {
        return result(path, SourceText.decode(InputFiles.read(beside.resolveSibling(path))));
      }
    }
    return result("", "there is no such virtual file, and no such file beside the script");
  }

  private long ofFile(String requested, String requester) throws IOException {
    List<Path> places = new ArrayList<>(List.of(Path.of(requester).resolveSibling(requested)));
    folders.forEach(folder -> places.add(folder.resolve(requested)));
    for (Path file : places) {
      if (Files.isRegularFile(file)) {
        return result(file.toString(), SourceText.decode(InputFiles.read(file)));
      }
    }
    return result("", "there is no such file beside this one, or in a folder that -I names");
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
