package dev.wavesmith.generator.java;

import com.palantir.javapoet.CodeBlock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes ordered rows of tests as nested switches and ifs. Neighbouring rows share the tests that
 * they have in common, and a failed branch falls through to the later rows, so no row is written
 * twice.
 */
public final class DecisionTree {
  /**
   * A test.
   *
   * @param subject a boolean, or with a label the subject of a switch
   * @param after the subject that must have been tested before this one can be, or null
   * @param declarations statements that are valid once the test has passed
   */
  public record Test(
      CodeBlock subject,
      @Nullable CodeBlock label,
      @Nullable CodeBlock after,
      CodeBlock declarations) {
    public static Test that(CodeBlock condition, @Nullable CodeBlock after) {
      return new Test(condition, null, after, CodeBlock.of(""));
    }
  }

  /** Statements to run if all tests pass; they return when the rule fires. */
  public record Row(List<Test> tests, CodeBlock action) {
    @Nullable Test readyTest(CodeBlock subject) {
      for (Test test : tests) {
        if (test.subject().equals(subject)
            && tests.stream().noneMatch(other -> other.subject().equals(test.after()))) {
          return test;
        }
      }
      return null;
    }

    Row without(Test test) {
      List<Test> rest = new ArrayList<>(tests);
      rest.remove(test);
      return new Row(rest, action);
    }
  }

  private DecisionTree() {}

  public static void write(CodeBlock.Builder out, List<Row> rows) {
    for (int next = 0; next < rows.size(); ) {
      Row first = rows.get(next);
      if (first.tests().isEmpty()) {
        out.add(first.action());
        next++;
        continue;
      }
      CodeBlock subject = first.tests().get(0).subject();
      Map<Test, List<Row>> branches = new LinkedHashMap<>();
      for (; next < rows.size(); next++) {
        Test test = rows.get(next).readyTest(subject);
        if (test == null) {
          break;
        }
        Test key = new Test(subject, test.label(), null, test.declarations());
        branches
            .computeIfAbsent(key, unused -> new ArrayList<>())
            .add(rows.get(next).without(test));
      }
      writeBranches(out, subject, branches);
    }
  }

  private static void writeBranches(
      CodeBlock.Builder out, CodeBlock subject, Map<Test, List<Row>> branches) {
    boolean isSwitch = branches.size() > 1;
    if (isSwitch) {
      out.beginControlFlow("switch ($L)", subject);
    }
    branches.forEach(
        (test, rows) -> {
          if (isSwitch) {
            out.beginControlFlow("case $L ->", test.label());
          } else {
            out.beginControlFlow(
                "if ($L)",
                test.label() == null ? subject : CodeBlock.of("$L == $L", subject, test.label()));
          }
          write(out.add(test.declarations()), rows);
          out.endControlFlow();
        });
    if (isSwitch) {
      out.add("default -> {}\n").endControlFlow();
    }
  }
}
