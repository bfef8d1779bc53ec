export interface SchemaViolation {
  instancePath: string;
  keyword: string;
  params: Record<string, unknown>;
  propertyName?: string;
}

/** A validator as ajv generates it from a file in schemas/. */
export interface Validator<T> {
  (value: unknown): value is T;
  errors?: SchemaViolation[] | null;
}
