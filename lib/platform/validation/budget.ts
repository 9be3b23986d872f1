import { _, type Ajv } from 'ajv';

/** How much one validation may take. */
export interface Budget {
  /** Characters of input times the weight of the schema. The slowest pattern does 20,000 in a millisecond. */
  work: number;
  /** The heaviest schema that is compiled. */
  weight: number;
  schemaLength: number;
  /** For following references. */
  ms: number;
}

const STEPS = { always: 20_000, perCharacter: 16 };
export const OVER_BUDGET = new Error('Validation went over its budget.');

let stepsLeft = 0;
let mostMs = 0;
let began: number | undefined;

function step(): void {
  if (--stepsLeft < 0) throw OVER_BUDGET;
  if (stepsLeft % 8 !== 0) return;
  const elapsed = Date.now() - (began ??= Date.now());
  if (elapsed > mostMs) throw OVER_BUDGET;
}

/** References let a small schema branch without end, so following one costs a step. */
export function countReferences(ajv: Pick<Ajv, 'getKeyword'>): void {
  for (const name of ['$ref', '$dynamicRef', '$recursiveRef']) {
    const keyword = ajv.getKeyword(name);
    if (typeof keyword !== 'object' || !('code' in keyword) || !keyword.code) continue;
    const follow = keyword.code;
    keyword.code = (context) => {
      context.gen.code(_`${context.gen.scopeValue('func', { ref: step })}()`);
      follow(context);
    };
  }
}

/** Opens the budget for the validation that follows. This and that validation throw `OVER_BUDGET`. */
export function spend(budget: Budget, characters: number, weight: number): void {
  if (characters * weight > budget.work) throw OVER_BUDGET;
  stepsLeft = STEPS.always + STEPS.perCharacter * characters;
  mostMs = budget.ms;
  began = undefined;
}
