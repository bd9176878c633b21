export type Fields = Record<string, unknown>;
export type JsonPath = (string | number)[];
