package dev.wavesmith.generator.book;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Scanner;

/** One tab of a headless Chromium, driven through the DevTools protocol on a pipe. */
final class Chromium implements AutoCloseable {
  private static final String FLAGS =
      "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
          + " --disable-component-update --disable-sync --remote-debugging-pipe";

  /** Uncaught exceptions, failed requests, and requests for anything but a file. */
  final List<String> complaints = new ArrayList<>();

  private final Process process;
  private final Scanner replies;
  private String session;
  private int calls;
  private boolean isLoaded;

  /** Chromium takes commands on descriptor 3, and as root it starts only without its sandbox. */
  Chromium(Path profile) throws IOException {
    String start =
        "[ \"$(id -u)\" = 0 ] && root=--no-sandbox; exec \"$0\" "
            + FLAGS
            + " $root --user-data-dir=\"$1\" 3<&0 4>&1 >&2";
    process =
        new ProcessBuilder(
                "sh",
                "-c",
                start,
                System.getProperty("wavesmith.chromium", "chromium"),
                profile.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    replies = new Scanner(process.getInputStream(), UTF_8).useDelimiter("\0");
    String tab =
        call("Target.createTarget", Map.of("url", "about:blank")).get("targetId").getAsString();
    session =
        call("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
            .get("sessionId")
            .getAsString();
    for (String domain : List.of("Page", "Runtime", "Network")) {
      call(domain + ".enable", Map.of());
    }
    resize(1280, 900);
  }

  void resize(int width, int height) throws IOException {
    call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  void open(Path page, String query) throws IOException {
    isLoaded = false;
    call("Page.navigate", Map.of("url", page.toUri() + query));
    awaitPage();
  }

  /** Clicks the middle of a link with the mouse, and waits for the page that it leads to. */
  void follow(String selector) throws IOException {
    var middle =
        evaluate(
                "{ const link = document.querySelector(`%s`); link.scrollIntoView({block: 'center'}); const box = link.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }"
                    .formatted(selector))
            .getAsJsonArray();
    isLoaded = false;
    for (String type : List.of("mousePressed", "mouseReleased")) {
      call(
          "Input.dispatchMouseEvent",
          Map.of(
              "type",
              type,
              "x",
              middle.get(0),
              "y",
              middle.get(1),
              "button",
              "left",
              "clickCount",
              1));
    }
    awaitPage();
  }

  void type(String text) throws IOException {
    for (String key : text.split("", -1)) {
      if (!key.isEmpty()) {
        call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", key, "text", key));
      }
    }
  }

  void enter() throws IOException {
    isLoaded = false;
    call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", "Enter"));
    awaitPage();
  }

  /** The text of each element that matches and can be seen. */
  List<String> visible(String selector) throws IOException {
    return evaluate(
            "[...document.querySelectorAll(`"
                + selector
                + "`)].filter(e => e.checkVisibility()).map(e => e.textContent)")
        .getAsJsonArray()
        .asList()
        .stream()
        .map(JsonElement::getAsString)
        .toList();
  }

  JsonElement evaluate(String script) throws IOException {
    JsonObject reply =
        call("Runtime.evaluate", Map.of("expression", script, "returnByValue", true));
    if (reply.has("exceptionDetails")) {
      throw new AssertionError(script + ": " + reply);
    }
    return reply.getAsJsonObject("result").get("value");
  }

  void screenshot(Path file) throws IOException {
    Files.write(
        file,
        Base64.getDecoder()
            .decode(call("Page.captureScreenshot", Map.of()).get("data").getAsString()));
  }

  private void awaitPage() throws IOException {
    while (!isLoaded) {
      next();
    }
  }

  private JsonObject call(String method, Map<String, Object> parameters) throws IOException {
    JsonObject message =
        new Gson()
            .toJsonTree(Map.of("id", ++calls, "method", method, "params", parameters))
            .getAsJsonObject();
    if (session != null) {
      message.addProperty("sessionId", session);
    }
    process.getOutputStream().write((message + "\0").getBytes(UTF_8));
    process.getOutputStream().flush();
    JsonObject reply = next();
    while (!reply.has("id")) {
      reply = next();
    }
    if (reply.has("error")) {
      throw new IOException(method + ": " + reply);
    }
    return reply.getAsJsonObject("result");
  }

  private JsonObject next() throws IOException {
    if (!replies.hasNext()) {
      throw new IOException("Chromium has ended; install it, or name it with -Dwavesmith.chromium");
    }
    JsonObject message = JsonParser.parseString(replies.next()).getAsJsonObject();
    switch (message.has("method") ? message.get("method").getAsString() : "") {
      case "Page.loadEventFired" -> isLoaded = true;
      case "Page.javascriptDialogOpening" -> throw new AssertionError(message.toString());
      case "Runtime.exceptionThrown", "Network.loadingFailed" -> complaints.add(message.toString());
      case "Network.requestWillBeSent" -> {
        String url =
            message.getAsJsonObject("params").getAsJsonObject("request").get("url").getAsString();
        if (!url.startsWith("file:") && !url.startsWith("data:")) {
          complaints.add(url);
        }
      }
      default -> {}
    }
    return message;
  }

  /** Chromium ends when its pipe does. */
  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
