const MOST_SHOWN = 200;

/** What was wrong with the rows and files that a user brought. */
export function Problems({ problems }: { problems: string[] }) {
  return (
    <div className="path" tabIndex={0} style={{ maxHeight: 120, overflowY: 'auto' }}>
      {problems.slice(0, MOST_SHOWN).map((problem, i) => (
        <div key={i}>{problem}</div>
      ))}
      {problems.length > MOST_SHOWN && <div>And {(problems.length - MOST_SHOWN).toLocaleString('en')} more.</div>}
    </div>
  );
}
