// Naming the rows of the API's JSON alignment.

export const statement = (row) => `${row.entity1}\t${row.relation}\t${row.entity2}`;

/** Gives ids to things in turn, telling apart those with one name: a file may repeat a pair. */
export function numbering() {
  const seen = new Map();
  return (name) => {
    const earlier = seen.get(name) ?? 0;
    seen.set(name, earlier + 1);
    return earlier ? `${name}\t${earlier}` : name;
  };
}

/** Each row with its id, as `[id, row]`. */
export function identified(rows) {
  const idOf = numbering();
  return rows.map((row) => [idOf(statement(row)), row]);
}
