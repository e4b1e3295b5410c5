import { Chart } from "./Chart";
import type { Kit } from "./declared";
import { format } from "./format";
import * as inputs from "./inputs";
import * as layout from "./layout";
import { useBackend } from "./query";
import { Table } from "./Table";

export const kit: Kit = { ...layout, ...inputs, Chart, Table, format, useBackend };
