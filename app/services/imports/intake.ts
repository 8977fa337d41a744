import { mainFace } from '../../domain/faces.ts';
import type { Model } from '../../domain/models.ts';
import { isRejection, receiptFor, type Receipt, type Rejection } from '../../domain/receipts.ts';
import type { Face, Gallery } from '../../domain/records.ts';
import type { Analysis } from '../../engine/tasks/cases.ts';
import { sha256Of } from '../../store/files.ts';
import type { PendingFile } from '../../store/imports.ts';
import { readSource } from '../../store/sources.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../workbench.ts';

interface Contents {
  sha256: string;
  bytes: number;
  /** Absent if the workspace has seen these bytes before. */
  analysis?: Analysis;
}

type Examined = PendingFile & { contents: Contents | Rejection };

/** Takes files into one gallery: first the slow part, several files at once, then each file's rows. */
export class Intake {
  readonly #context: Context;
  readonly #model: Model;
  readonly #gallery: Gallery;
  /** Analyses that are not stored yet, so that a copy close behind its original shares them. */
  readonly #underWay = new Map<string, Promise<Analysis | Rejection>>();

  constructor(context: Context, model: Model, gallery: Gallery) {
    this.#context = context;
    this.#model = model;
    this.#gallery = gallery;
  }

  async examine(file: PendingFile): Promise<Examined> {
    const bytes = await readSource(file.inboxKey ? this.#context.inbox.path(file.inboxKey) : file.file);
    if (isRejection(bytes)) return { ...file, contents: bytes };
    const sha256 = await sha256Of(bytes);
    const contents = { sha256, bytes: bytes.length };
    if (this.#context.read((store) => store.faces.detection(sha256, this.#model.detector.key))) {
      if (!this.#context.originals.has(sha256)) await this.#context.originals.keep(sha256, bytes);
      return { ...file, contents };
    }

    if (!this.#underWay.has(sha256)) this.#underWay.set(sha256, this.#analyse(sha256, bytes));
    const analysis = await this.#underWay.get(sha256)!;
    return { ...file, contents: isRejection(analysis) ? analysis : { ...contents, analysis } };
  }

  async #analyse(sha256: string, bytes: Uint8Array): Promise<Analysis | Rejection> {
    const { detector, towers } = this.#model;
    const analysis = await this.#context.engine.run('analyse', { bytes, detector, tower: towers[this.#gallery.role] });
    // The original reaches the disk before any row names it.
    if (!isRejection(analysis)) await this.#context.originals.keep(sha256, bytes);
    return analysis;
  }

  record(store: Store, { file, contents }: Examined): { receipt: Receipt; detectionId: number | null } {
    if (isRejection(contents)) return { receipt: receiptFor(file, contents), detectionId: null };
    const { sha256, bytes, analysis } = contents;
    const { detector, towers } = this.#model;
    const { caseId, role } = this.#gallery;

    if (analysis && !store.faces.detection(sha256, detector.key)) {
      const id = store.faces.addDetection({ ...analysis, sha256, bytes }, detector.key);
      for (const face of analysis.faces)
        store.faces.addEmbedding(store.faces.add(id, face), towers[role].key, face.embedding);
    }
    this.#underWay.delete(sha256);

    const { id, caveat, faces } = store.faces.detection(sha256, detector.key)!;
    const duplicateOf = store.cases.fileName(caseId, sha256);
    store.cases.addFile(caseId, sha256, file);
    this.#admit(store, sha256, faces);
    return { receipt: receiptFor(file, { faces: faces.length, caveat, duplicateOf }), detectionId: id };
  }

  /** A still brings all its faces, and an ID photo one. Once in, they stand, whatever detector sees the file again. */
  #admit(store: Store, sha256: string, faces: Face[]): void {
    const { id, role } = this.#gallery;
    if (faces.length === 0 || store.galleries.membersFrom(id, sha256).length > 0) return;
    const members = role === 'spot' ? faces : [mainFace(faces, faces[0]!.image)!];
    store.galleries.addMembers(
      id,
      members.map((face) => face.id),
      members.length < faces.length,
    );
  }
}
