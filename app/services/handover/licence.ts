import type { Licence } from '../../domain/models/models.ts';
import type { StoredSearch } from '../../store/search/searches.ts';
import type { Context } from '../context.ts';

/** Of a search's model. Up to schema 6 a search did not record it, so the model itself is asked, if it is here. */
export async function licenceOf({ models }: Context, { model }: StoredSearch): Promise<Licence | null> {
  return model.licence ?? (await models.model(model.name).catch(() => undefined))?.licence ?? null;
}
