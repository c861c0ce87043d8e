package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.Hashes;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Term;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Spells out all that a claim is made from: a definition, and all that its {@link Library} says
 * about what it uses. Instances with one fingerprint have the same obligations, so other targets
 * and later audits need not work them out again. Places and comments are left out.
 */
final class Fingerprints {
  private static final ClassValue<RecordComponent[]> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
          return Arrays.stream(type.getRecordComponents())
              .filter(c -> c.getType() != Span.class && !c.getName().equals("doc"))
              .toArray(RecordComponent[]::new);
        }
      };

  /** The hash of what the library says about a signature, and the signatures that this names. */
  private record Entry(String hash, Set<Signature> uses) {}

  private final Library library;
  private final String setting;
  private final Map<Signature, Entry> entries = new ConcurrentHashMap<>();

  Fingerprints(Library library) {
    this.library = library;
    setting =
        Hashes.of(List.of(library.waveSize, library.enumerations, library.alignments).toString());
  }

  String of(Object definition) {
    StringBuilder text = new StringBuilder(setting);
    Set<Signature> named = new LinkedHashSet<>();
    write(definition, text, named);
    List<Signature> queue = new ArrayList<>(named);
    for (int i = 0; i < queue.size(); i++) {
      Entry entry = entries.computeIfAbsent(queue.get(i), this::entry);
      text.append(entry.hash());
      entry.uses().stream().filter(named::add).forEach(queue::add);
    }
    return text.toString();
  }

  private Entry entry(Signature signature) {
    StringBuilder text = new StringBuilder();
    Set<Signature> uses = new LinkedHashSet<>();
    writeComponents(signature, text, uses);
    write(library.allAbout(signature), text, uses);
    return new Entry(Hashes.of(text.toString()), uses);
  }

  private static void write(@Nullable Object part, StringBuilder text, Set<Signature> named) {
    text.append('(');
    if (part instanceof Term term) {
      writeTerm(term, text, new HashMap<>());
    } else if (part instanceof Signature signature) {
      named.add(signature);
      text.append(signature.name()).append(signature.generics());
    } else if (part instanceof Record record) {
      writeComponents(record, text, named);
    } else if (part instanceof List<?> list) {
      list.forEach(element -> write(element, text, named));
    } else {
      text.append(part instanceof Set<?> set ? new TreeSet<>(set) : part);
    }
    text.append(')');
  }

  private static void writeComponents(Record record, StringBuilder text, Set<Signature> named) {
    text.append(record.getClass().getSimpleName());
    for (RecordComponent component : COMPONENTS.get(record.getClass())) {
      try {
        write(component.getAccessor().invoke(record), text, named);
      } catch (ReflectiveOperationException impossible) {
        throw new LinkageError("the model's records are public", impossible);
      }
    }
  }

  private static void writeTerm(Term term, StringBuilder text, Map<Term, Integer> numbers) {
    Integer number = numbers.putIfAbsent(term, numbers.size());
    if (number != null) {
      text.append('#').append(number).append(' ');
      return;
    }
    text.append(term.primitive())
        .append(term.width())
        .append(' ')
        .append(term.value())
        .append(' ')
        .append(term.name())
        .append('(');
    term.arguments().forEach(argument -> writeTerm(argument, text, numbers));
    text.append(')');
  }
}
