// The HTTP API's data, as docs/http.md describes it.

type Input = Record<string, string | string[]>;

interface Field {
  name: string;
  kind: "text" | "documents" | "choices" | "image";
  editable: boolean;
  optional: boolean;
}

interface Task {
  name: string;
  description: string;
  fields: Field[];
  questions: string[];
  examples: Input[];
}

interface Catalog {
  default: string;
  tasks: Task[];
  max_characters: number;
  max_photo_bytes: number;
}

interface Prediction {
  label: string;
  probabilities: Record<string, number>;
  flags?: string[] | null;
  thresholds?: Record<string, number> | null;
}

interface TextBlock {
  kind: "text";
  text: string;
  tone: "plain" | "note" | "warning" | "generated";
}

interface VerdictBlock {
  kind: "verdict";
  prediction: Prediction;
  before?: Prediction | null;
}

interface HighlightedBlock {
  kind: "highlighted";
  field: string;
  item?: number | null;
  text: string;
  highlights: { start: number; end: number; weight: number }[];
  unread: [number, number][];
  fact?: string | null;
  foil?: string | null;
}

interface DiffBlock {
  kind: "diff";
  field: string;
  item?: number | null;
  segments: ["same" | "removed" | "added", string][];
}

interface TableBlock {
  kind: "table";
  header: string[];
  rows: string[][];
}

type Box = [left: number, top: number, right: number, bottom: number];

interface Region {
  box: Box;
  name: string | null;
}

interface PictureBlock {
  kind: "picture";
  photo: string;
  regions: Region[];
}

type Block = TextBlock | VerdictBlock | HighlightedBlock | DiffBlock | PictureBlock | TableBlock;

interface Message {
  text?: string;
  input?: Input;
  intent?: string;
  entities?: Record<string, string>;
  key?: string;
}

interface Version {
  input: Input;
  prediction: Prediction;
}

interface Turn extends Partial<Version> {
  id: number;
  key: string | null;
  status: "queued" | "running" | "done" | "cancelled" | "failed";
  task: string;
  sent: Message;
  intent: string | null;
  vote: boolean | null;
  reply: string;
  blocks: Block[];
  buttons: { label: string; intent: string; entities: Record<string, string> }[];
  edit?: Version | null;
  highlights?: object[];
}

interface Progress {
  doing: string;
  share: number | null;
}

interface Live {
  progress: Progress | null;
  draft: string;
}

interface Credentials {
  id: string;
  token: string;
}

// A word or phrase of an input. Offsets count UTF-16 units, as strings do here.
interface Picked {
  input: Input;
  field: string;
  item: number;
  start: number;
  end: number;
}

// What a host page may pass to `askwhy.open`.
interface Opening {
  task?: string;
  input?: string | Input;
  ask?: "why" | "how_to_change" | null;
}

interface Window {
  askwhy?: { open(opening?: Opening): Promise<void>; close(): Promise<void> };
}
