package dev.wavesmith.compiler.nir.text;

import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.Shader.Resource;
import dev.wavesmith.compiler.spirv.Limits;
import dev.wavesmith.core.IntList;
import java.io.ByteArrayOutputStream;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;

/** Reads the lines before a shader's first instruction. */
final class DeclarationParser {
  private final Tokens tokens;
  private final List<Resource> resources = new ArrayList<>();
  private final IntList variableBytes = new IntList();
  private final ByteArrayOutputStream tables = new ByteArrayOutputStream();
  private final List<KernelSignature.Parameter> parameters = new ArrayList<>();
  private boolean isKernel;
  private int pushConstantBytes;
  private int sharedBytes;
  private int localBytes;

  DeclarationParser(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Leaves the tokens at the first instruction, or at the end of the text. */
  Shader parse() {
    tokens.nextLine();
    isKernel = tokens.accept("kernel");
    if (!isKernel) {
      tokens.expect("shader");
    }
    String name = name();
    tokens.nextLine();
    tokens.expect("workgroup_size");
    boolean isOpen = isKernel && tokens.accept("open");
    List<Integer> size = isOpen ? Collections.nCopies(3, KernelSignature.OPEN_WORKGROUP) : size();
    boolean declaring = true;
    while (declaring) {
      declaring = tokens.nextLine() && declaration();
    }
    ByteBuffer data = ByteBuffer.wrap(tables.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
    KernelSignature kernel =
        isKernel ? new KernelSignature(List.copyOf(parameters), !isOpen) : null;
    return new Shader(
        name,
        size,
        kernel == null ? pushConstantBytes : kernel.bytes(),
        sharedBytes,
        List.copyOf(resources),
        variableBytes,
        data,
        kernel);
  }

  private List<Integer> size() {
    int x = tokens.number(1, Limits.INVOCATIONS);
    int y = tokens.number(1, Limits.INVOCATIONS / x);
    return List.of(x, y, tokens.number(1, Limits.INVOCATIONS / x / y));
  }

  private void argument() {
    String name = name();
    KernelSignature.Kind kind = tokens.oneOf(KernelSignature.Kind.values());
    tokens.expect("offset");
    int offset = tokens.number(0, Limits.MEMORY_BYTES);
    tokens.expect("bytes");
    int bytes = tokens.number(0, Limits.MEMORY_BYTES);
    tokens.expect("alignment");
    parameters.add(
        new KernelSignature.Parameter(
            name, kind, offset, bytes, tokens.number(1, Limits.MEMORY_BYTES)));
  }

  private String name() {
    String quoted = tokens.name('"', "a name in quotes");
    try {
      return URLDecoder.decode(quoted.substring(1, quoted.length() - 1), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw tokens.error("a % in the name must have two hex digits after it");
    }
  }

  private boolean declaration() {
    if (isKernel && tokens.accept("argument")) {
      argument();
    } else if (!isKernel && tokens.accept("push_constant_bytes")) {
      pushConstantBytes = tokens.number(0, Limits.MEMORY_BYTES);
    } else if (tokens.accept("shared_bytes")) {
      sharedBytes = tokens.number(0, Limits.MEMORY_BYTES);
    } else if (tokens.accept("resource")) {
      resource();
    } else if (tokens.accept("variable")) {
      tokens.number(variableBytes.size(), variableBytes.size());
      tokens.expect("bytes");
      variableBytes.add(tokens.number(0, Limits.MEMORY_BYTES - localBytes));
      localBytes += variableBytes.last();
    } else if (tokens.accept("table")) {
      table();
    } else {
      return false;
    }
    return true;
  }

  private void resource() {
    tokens.number(resources.size(), resources.size());
    tokens.expect("set");
    int set = tokens.number(0, Integer.MAX_VALUE);
    tokens.expect("binding");
    int binding = tokens.number(0, Integer.MAX_VALUE);
    Shader.ResourceKind kind = tokens.oneOf(Shader.ResourceKind.values());
    int length = Resource.SINGLE;
    if (tokens.accept("array")) {
      length = tokens.accept("unsized") ? Resource.UNSIZED : tokens.number(1, Integer.MAX_VALUE);
    }
    resources.add(new Resource(set, binding, kind, length, tokens.accept("read_only")));
  }

  private void table() {
    try {
      tables.writeBytes(HexFormat.of().parseHex(tokens.peek()));
    } catch (IllegalArgumentException e) {
      throw tokens.expected("pairs of hex digits");
    }
    tokens.take();
    if (tables.size() > Limits.MEMORY_BYTES) {
      throw tokens.error(
          "the tables take more than the limit of " + Limits.MEMORY_BYTES + " bytes");
    }
  }
}
