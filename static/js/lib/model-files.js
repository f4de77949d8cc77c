/** Which of the files that a user chose or dropped belong to a model, and are worth sending. */

const BESIDE = /\.(json|txt|jinja|md)$|^LICENSE$/;
const REFUSED = /\.(pth|pt|ckpt|gguf)$|^pytorch_model.*\.bin$/;
const TELLING = 4096; // bytes that are enough for the server to say why it refuses a file

/** @typedef {{path: string, file: Blob}} Chosen */

/** @param {string} path */
const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {Chosen[]} chosen @returns {Chosen[]} */
export function worthSending(chosen) {
  const top = chosen.filter(({ path }) => path.split("/").length <= 2 && nameOf(path)[0] !== ".");
  const wanted = top.some(({ path }) => path.endsWith(".safetensors"))
    ? /\.safetensors$/
    : /\.(bin|pth|pt|ckpt|gguf)$/i;
  return top
    .filter(({ path }) => chosen.length === 1 || wanted.test(path) || BESIDE.test(nameOf(path)))
    .map(({ path, file }) => ({
      path,
      file: REFUSED.test(nameOf(path)) ? file.slice(0, TELLING) : file,
    }));
}

/** @param {FileList} files from an input @returns {Chosen[]} */
export const fromInput = (files) =>
  [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

/** Dropped files, and the files directly inside a dropped folder. @param {DataTransfer} dropped */
export async function fromDrop(dropped) {
  const folder = dropped.items.length === 1 ? dropped.items[0].webkitGetAsEntry() : null;
  if (!folder?.isDirectory) return fromInput(dropped.files);
  const reader = /** @type {FileSystemDirectoryEntry} */ (folder).createReader();
  /** @type {() => Promise<FileSystemEntry[]>} */
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  /** @type {Chosen[]} */
  const chosen = [];
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
    for (const entry of /** @type {FileSystemFileEntry[]} */ (batch.filter((e) => e.isFile))) {
      const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
      chosen.push({ path: `${folder.name}/${entry.name}`, file });
    }
  }
  return chosen;
}
