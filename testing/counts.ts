/** As if these seconds had passed for every rate limit and sign-in limit, which go by the database's clock. */
export async function ageCounts({ services }, seconds) {
  for (const table of ['RateWindow', 'SignInAttempts'])
    await services.database.pool.query(
      `UPDATE "${table}" SET recent = coalesce(
        (SELECT jsonb_object_agg(each.key::bigint - $1::int, each.value) FROM jsonb_each(recent) AS each), '{}')`,
      [seconds * 1000],
    );
}
