package dev.wavesmith.generator.audit.claim;

import static dev.wavesmith.dsl.model.Primitive.ADD;
import static dev.wavesmith.dsl.model.Primitive.SHIFT_RIGHT;

import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.Formulas;
import java.util.List;
import java.util.stream.Stream;

/** Memory as one lane sees it: unknown bytes in each space, under the stores that it has made. */
record Memory(List<Access> stores) {
  static final Memory UNTOUCHED = new Memory(List.of());

  /**
   * A piece of a load or store.
   *
   * @param wholeBytes the size of the whole access if this is its first piece, and otherwise 0
   */
  record Access(Term guard, String space, Term address, Term value, int wholeBytes) {
    int bytes() {
      return value.width() / Byte.SIZE;
    }
  }

  Memory with(Access store) {
    return new Memory(Stream.concat(stores.stream(), Stream.of(store)).toList());
  }

  Term load(Formulas f, String space, Term address, int width) {
    Term value = byteAt(f, space, address);
    for (int i = 1; i < width / Byte.SIZE; i++) {
      value = f.join(value, byteAt(f, space, plus(f, address, i)));
    }
    return value;
  }

  private Term byteAt(Formulas f, String space, Term address) {
    Term value = f.unknown(space, Byte.SIZE, address);
    for (Access store : stores) {
      for (int i = 0; store.space().equals(space) && i < store.bytes(); i++) {
        Term stored = f.resize(f.of(SHIFT_RIGHT, store.value(), f.constant(32, 8L * i)), Byte.SIZE);
        value =
            f.select(
                f.and(store.guard(), f.equal(address, plus(f, store.address(), i))), stored, value);
      }
    }
    return value;
  }

  private static Term plus(Formulas f, Term address, int bytes) {
    return f.of(ADD, address, f.constant(Long.SIZE, bytes));
  }

  /** The spaces that either memory has stores in. */
  List<String> changedSpaces(Memory other) {
    return Stream.concat(stores.stream(), other.stores.stream())
        .map(Access::space)
        .distinct()
        .toList();
  }

  /** That the two have had the same stores in the same order, which makes them equal. */
  Term hasSameStores(Formulas f, Memory other) {
    Term same = f.truth(stores.size() == other.stores.size());
    for (int i = 0; i < stores.size() && !same.is(0); i++) {
      Access a = stores.get(i);
      Access b = other.stores.get(i);
      if (!a.space().equals(b.space()) || a.bytes() != b.bytes()) {
        return f.truth(false);
      }
      Term alike = f.and(f.equal(a.address(), b.address()), f.equal(a.value(), b.value()));
      same = f.and(same, f.and(f.equal(a.guard(), b.guard()), f.implies(a.guard(), alike)));
    }
    return same;
  }
}
