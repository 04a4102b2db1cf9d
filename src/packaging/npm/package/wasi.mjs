// A host for the WASI build, with the calls that it makes. node:wasi would confine it to folders that
// are named beforehand, knows no drive letters, and prints a warning; here a path means what it does
// to node.

import fs from "node:fs";
import { isatty } from "node:tty";

/** @import { Streams } from "./program.mjs" */
/** @typedef {{ descriptor: number, position: number | null }} OpenFile only a regular file has a position */

/** @type {Record<string, number>} */
const ERRNO = {
  EACCES: 2, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EIO: 29, EISDIR: 31, ELOOP: 32,
  EMFILE: 33, ENAMETOOLONG: 37, ENOENT: 44, ENOMEM: 48, ENOSPC: 51, ENOSYS: 52, ENOTDIR: 54, ENOTSUP: 58, EPERM: 63,
  EPIPE: 64, EROFS: 69, ESPIPE: 70, EXDEV: 75,
};
const FILE_TYPE = { other: 0, characterDevice: 2, folder: 3, regular: 4 };
const RIGHT = { read: 1n << 1n, seek: 1n << 2n, tell: 1n << 5n, write: 1n << 6n };
const OPEN = { create: 1, exclusive: 4, truncate: 8 };
const WHENCE = { start: 0, current: 1 };
const REAL_TIME_CLOCK = 0;

// The C library makes every path absolute, and gives it to us from one of two folders. So that we can
// tell which were relative, the current folder is one of them, under this name.
const CURRENT_FOLDER = "/proc/self/cwd";
/** @type {Record<number, { name: string, prefix: string }>} */
const FOLDERS = { 3: { name: "/", prefix: "/" }, 4: { name: CURRENT_FOLDER, prefix: "" } };
const FIRST_FILE = 5;

const VARIABLES = /^(BINARYEN_|WASM_OPT_C_|TMPDIR$)/;

class Exit {
  /** @param {number} status */
  constructor(status) {
    this.status = status;
  }
}

/** @param {string} code */
const systemError = (code) => Object.assign(new Error(code), { code });

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/** @param {fs.StatsBase<unknown>} status */
function fileType(status) {
  if (status.isFile()) return FILE_TYPE.regular;
  if (status.isDirectory()) return FILE_TYPE.folder;
  return status.isCharacterDevice() ? FILE_TYPE.characterDevice : FILE_TYPE.other;
}

/** Waits for a stream that its other users have set not to block. @param {() => number} transfer */
function blocking(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) === "EOF") return 0; // Of a pipe on Windows.
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/**
 * @param {() => Buffer} memory
 * @param {readonly string[]} args
 * @param {Streams} streams
 * @returns {Record<string, (...parameters: never[]) => unknown>} calls that throw node's errors
 */
function systemCalls(memory, args, streams) {
  /** @type {Map<number, OpenFile>} */
  const files = new Map(streams.map((descriptor, number) => [number, { descriptor, position: null }]));
  let nextFile = FIRST_FILE;
  const environment = Object.entries(process.env).flatMap(([name, value]) => (VARIABLES.test(name) ? [`${name}=${value}`] : []));
  environment.push(`PWD=${CURRENT_FOLDER}`);

  /** @param {number} number */
  function fileAt(number) {
    const file = files.get(number);
    if (file === undefined) throw systemError("EBADF");
    return file;
  }

  /** @param {number} folder @param {number} address @param {number} size */
  const pathAt = (folder, address, size) => FOLDERS[folder].prefix + memory().toString("utf8", address, address + size);

  /** @param {readonly string[]} strings */
  const measuring = (strings) => (/** @type {number} */ count, /** @type {number} */ size) => {
    memory().writeUInt32LE(strings.length, count);
    memory().writeUInt32LE(strings.reduce((sum, string) => sum + Buffer.byteLength(string) + 1, 0), size);
  };

  /** @param {readonly string[]} strings */
  const copying = (strings) => (/** @type {number} */ pointers, /** @type {number} */ next) => {
    for (const [index, string] of strings.entries()) {
      memory().writeUInt32LE(next, pointers + 4 * index);
      const bytes = Buffer.from(`${string}\0`);
      memory().set(bytes, next);
      next += bytes.length;
    }
  };

  /** @param {fs.BigIntStats} status @param {number} address */
  function storeStatus(status, address) {
    const { dev, ino, nlink, size, atimeNs, mtimeNs, ctimeNs } = status;
    for (const [index, field] of [dev, ino, BigInt(fileType(status)), nlink, size, atimeNs, mtimeNs, ctimeNs].entries()) {
      memory().writeBigUInt64LE(BigInt.asUintN(64, field), address + 8 * index);
    }
  }

  /**
   * Moves the first buffer that is not empty, or a part of it: the C library asks again for the rest.
   * @param {(descriptor: number, bytes: Buffer, offset: number, size: number, position: number | null) => number} transfer
   * @returns {(number: number, buffers: number, count: number, result: number) => void}
   */
  const transferring = (transfer) => (number, buffers, count, result) => {
    const file = fileAt(number);
    for (; count > 1 && memory().readUInt32LE(buffers + 4) === 0; count--) buffers += 8;
    const [start, size] = [buffers, buffers + 4].map((address) => memory().readUInt32LE(address));
    const moved = blocking(() => transfer(file.descriptor, memory().subarray(start, start + size), 0, size, file.position));
    if (file.position !== null) file.position += moved;
    memory().writeUInt32LE(moved, result);
  };

  return {
    args_sizes_get: measuring(args),
    args_get: copying(args),
    environ_sizes_get: measuring(environment),
    environ_get: copying(environment),
    /** @param {number} clock @param {bigint} _precision @param {number} result */
    clock_time_get(clock, _precision, result) {
      memory().writeBigUInt64LE(clock === REAL_TIME_CLOCK ? BigInt(Date.now()) * 1_000_000n : process.hrtime.bigint(), result);
    },
    /** @param {number} status */
    proc_exit(status) {
      throw new Exit(status);
    },

    /** @param {number} folder @param {number} result */
    fd_prestat_get(folder, result) {
      if (!(folder in FOLDERS)) throw systemError("EBADF");
      memory().writeUInt32LE(0, result);
      memory().writeUInt32LE(FOLDERS[folder].name.length, result + 4);
    },
    /** @param {number} folder @param {number} result */
    fd_prestat_dir_name: (folder, result) => Buffer.from(FOLDERS[folder].name).copy(memory(), result),
    // A terminal is a character device that cannot seek.
    /** @param {number} number @param {number} result */
    fd_fdstat_get(number, result) {
      const isTerminal = !(number in FOLDERS) && isatty(fileAt(number).descriptor);
      const rights = isTerminal ? ~(RIGHT.seek | RIGHT.tell) : ~0n;
      for (const [index, field] of [BigInt(isTerminal ? FILE_TYPE.characterDevice : FILE_TYPE.other), rights, rights].entries()) {
        memory().writeBigInt64LE(field, result + 8 * index);
      }
    },
    fd_read: transferring(fs.readSync),
    fd_write: transferring(fs.writeSync),
    /** @param {number} number @param {bigint} offset @param {number} whence @param {number} result */
    fd_seek(number, offset, whence, result) {
      const file = fileAt(number);
      if (file.position === null) throw systemError("ESPIPE");
      const base = whence === WHENCE.start ? 0 : whence === WHENCE.current ? file.position : fs.fstatSync(file.descriptor).size;
      file.position = base + Number(offset);
      memory().writeBigUInt64LE(BigInt(file.position), result);
    },
    /** @param {number} number @param {number} result */
    fd_filestat_get: (number, result) => storeStatus(fs.fstatSync(fileAt(number).descriptor, { bigint: true }), result),
    /** @param {number} number @param {bigint} size */
    fd_filestat_set_size: (number, size) => fs.ftruncateSync(fileAt(number).descriptor, Number(size)),
    /** @param {number} number */
    fd_sync: (number) => fs.fsyncSync(fileAt(number).descriptor),
    /** @param {number} number */
    fd_close(number) {
      const { descriptor } = fileAt(number);
      files.delete(number);
      if (number >= FIRST_FILE) fs.closeSync(descriptor);
    },

    /** @type {(folder: number, lookup: number, path: number, size: number, how: number, rights: bigint, inherited: bigint, flags: number, result: number) => void} */
    path_open(folder, _lookup, path, size, how, rights, _inherited, _flags, result) {
      const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC } = fs.constants;
      const access = !(rights & RIGHT.write) ? O_RDONLY : rights & RIGHT.read ? O_RDWR : O_WRONLY;
      const flags = (how & OPEN.create && O_CREAT) | (how & OPEN.exclusive && O_EXCL) | (how & OPEN.truncate && O_TRUNC);
      const descriptor = fs.openSync(pathAt(folder, path, size), access | flags);
      files.set(nextFile, { descriptor, position: fs.fstatSync(descriptor).isFile() ? 0 : null });
      memory().writeUInt32LE(nextFile++, result);
    },
    /** @type {(folder: number, lookup: number, path: number, size: number, result: number) => void} */
    path_filestat_get(folder, _lookup, path, size, result) {
      storeStatus(fs.statSync(pathAt(folder, path, size), { bigint: true }), result);
    },
    /** @type {(folder: number, path: number, size: number, target: number, capacity: number, result: number) => void} */
    path_readlink(folder, path, size, target, capacity, result) {
      const link = fs.readlinkSync(pathAt(folder, path, size), "buffer");
      memory().writeUInt32LE(link.copy(memory(), target, 0, capacity), result);
    },
    /** @type {(folder: number, path: number, size: number, newFolder: number, newPath: number, newSize: number) => void} */
    path_rename(folder, path, size, newFolder, newPath, newSize) {
      fs.renameSync(pathAt(folder, path, size), pathAt(newFolder, newPath, newSize));
    },
    /** @param {number} folder @param {number} path @param {number} size */
    path_unlink_file: (folder, path, size) => fs.unlinkSync(pathAt(folder, path, size)),
  };
}

/**
 * Gives a call WASI's convention: its addresses are unsigned, and it returns an error's number.
 * @param {((...parameters: never[]) => unknown) | undefined} call
 * @returns {(...parameters: (number | bigint)[]) => number}
 */
const asImport = (call) => (...parameters) => {
  if (call === undefined) return ERRNO.ENOSYS;
  try {
    Reflect.apply(call, undefined, parameters.map((value) => (typeof value === "number" ? value >>> 0 : value)));
    return 0;
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    return ERRNO[code] ?? ERRNO.EIO;
  }
};

/** @type {WebAssembly.Module | undefined} */
let build;

export const compileWasiBuild = () => (build ??= new WebAssembly.Module(fs.readFileSync(new URL("wasm-opt-c.wasm", import.meta.url))));

/** @param {WebAssembly.Module} module @param {readonly string[]} args @param {Streams} streams @returns {number} the exit status */
export function runWasi(module, args, streams) {
  const calls = systemCalls(() => Buffer.from(exports.memory.buffer), ["wasm-opt-c", ...args], streams);
  const imports = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, asImport(calls[name])]));
  const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: imports });
  const exports = /** @type {{ memory: WebAssembly.Memory, _start(): void }} */ (instance.exports);
  try {
    exports._start();
    return 0;
  } catch (error) {
    if (error instanceof Exit) return error.status;
    throw error;
  }
}
