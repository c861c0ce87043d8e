package dev.wavesmith.dsl.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects errors. A definition is checked at many widths and processors, but reported once. */
public final class Diagnostics {
  private final Map<Span, Diagnostic> bySpan = new LinkedHashMap<>();

  /** Patterns for the names that stand in text which could not be read. */
  private final Set<String> unreadNames = new HashSet<>();

  private boolean isAllRead = true;

  /** Notes that some text was skipped after an error; its words may have holes. */
  public void skipped(Collection<String> words) {
    isAllRead = false;
    words.forEach(word -> unreadNames.add(word.replaceAll("(\\$\\{\\w+})+", "*")));
  }

  /** An empty collection that knows what was skipped so far, for {@link #addAll} to take back. */
  public Diagnostics branch() {
    Diagnostics branch = new Diagnostics();
    branch.unreadNames.addAll(unreadNames);
    branch.isAllRead = isAllRead;
    return branch;
  }

  public void addAll(Diagnostics other) {
    other.bySpan.forEach(bySpan::putIfAbsent);
    unreadNames.addAll(other.unreadNames);
    isAllRead &= other.isAllRead;
  }

  /** Whether all text was read, so that what is not defined is truly missing. */
  public boolean isAllRead() {
    return isAllRead;
  }

  public void report(CheckFailure failure) {
    if (!(failure instanceof Consequence
        || (failure instanceof Absence absence && mayBeUnread(absence.missing())))) {
      bySpan.computeIfAbsent(failure.span, span -> failure.diagnostic());
    }
  }

  private boolean mayBeUnread(String name) {
    return name.isEmpty()
        ? !isAllRead
        : unreadNames.stream().anyMatch(word -> mayMatch(word, name));
  }

  private static boolean mayMatch(String word, String name) {
    int hole = word.indexOf('*');
    return hole < 0
        ? word.equals(name)
        : name.startsWith(word.substring(0, hole))
            && name.endsWith(word.substring(word.lastIndexOf('*') + 1));
  }

  public void report(Span span, String message, String fix) {
    bySpan.putIfAbsent(span, new Diagnostic(span, message, fix));
  }

  /** Runs a check, and returns whether it passed. */
  public boolean attempt(Runnable check) {
    try {
      check.run();
      return true;
    } catch (CheckFailure failure) {
      report(failure);
      return false;
    }
  }

  public boolean isEmpty() {
    return bySpan.isEmpty();
  }

  public List<Diagnostic> inFileOrder() {
    return bySpan.values().stream()
        .sorted(
            Comparator.comparing(
                Diagnostic::span,
                Comparator.comparing(Span::file)
                    .thenComparingInt(Span::line)
                    .thenComparingInt(Span::column)))
        .toList();
  }

  /** A fix that names the candidate closest to a misspelled name, if one is close. */
  public static String didYouMean(String name, Collection<String> candidates, String otherwise) {
    return candidates.stream()
        .filter(candidate -> Math.abs(candidate.length() - name.length()) <= 1 + name.length() / 3)
        .filter(candidate -> distance(name, candidate) <= (name.length() + 1) / 3)
        .min(Comparator.comparingInt((String c) -> distance(name, c)).thenComparing(c -> c))
        .map(closest -> "did you mean '" + closest + "'?")
        .orElse(otherwise);
  }

  private static int distance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
      }
    }
    return row[b.length()];
  }
}
