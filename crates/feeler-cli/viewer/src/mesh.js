// Triangles: decoding them, and finding the normals and the edges to draw.

/** @import {MeshData} from "./data.js" */

/**
 * @typedef {object} Mesh
 * @property {Float32Array} positions
 * @property {Uint32Array} triangles
 * @property {Uint32Array} faces
 * @property {Float32Array} values
 * @property {number} radius
 * @property {MeshData} data
 */

/** Where no faces are given, triangles that meet at more than 35 degrees make an edge. */
const CREASE_COSINE = Math.cos((35 * Math.PI) / 180);

/** @type {(base64: string) => ArrayBuffer} */
function decodeBytes(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

/** @type {(data: MeshData) => Mesh} */
export function decodeMesh(data) {
  const positions = new Float32Array(decodeBytes(data.positions));
  let radius = 0;
  for (let i = 0; i < positions.length; i += 3) {
    radius = Math.max(radius, Math.hypot(positions[i], positions[i + 1], positions[i + 2]));
  }
  const corners = decodeBytes(data.triangles);
  const triangles = positions.length / 3 <= 2 ** 16 ? Uint32Array.from(new Uint16Array(corners)) : new Uint32Array(corners);
  const runs = new Uint32Array(decodeBytes(data.faces));
  const faces = new Uint32Array(runs.length > 0 ? triangles.length / 3 : 0);
  for (let run = 0, first = 0; run < runs.length; first += runs[run + 1], run += 2) faces.fill(runs[run], first, first + runs[run + 1]);
  return { positions, triangles, faces, values: new Float32Array(decodeBytes(data.values)), radius, data };
}

/** The unit normal of each triangle, and its angle at each corner. @type {(mesh: Mesh) => Float32Array[]} */
function normalsAndAngles({ positions: p, triangles }) {
  const [normals, angles] = [new Float32Array(triangles.length), new Float32Array(triangles.length)];
  for (let corner = 0; corner < triangles.length; corner++) {
    const first = corner - (corner % 3);
    const a = 3 * triangles[corner], b = 3 * triangles[first + ((corner + 1) % 3)], c = 3 * triangles[first + ((corner + 2) % 3)];
    const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
    const x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
    const size = Math.sqrt(x * x + y * y + z * z);
    angles[corner] = Math.atan2(size, ux * vx + uy * vy + uz * vz);
    if (corner === first && size > 0) normals.set([x / size, y / size, z / size], first);
  }
  return [normals, angles];
}

/**
 * What the graphics card draws: a position and a normal for each corner, and the ends of each edge.
 * @type {(mesh: Mesh) => {corners: Float32Array, edges: Float32Array}}
 */
export function shadeMesh(mesh) {
  const { positions, triangles, faces } = mesh;
  const [normals, angles] = normalsAndAngles(mesh);
  // The corners at each vertex, as linked lists.
  const [head, next] = [new Int32Array(positions.length / 3).fill(-1), new Int32Array(triangles.length)];
  triangles.forEach((vertex, corner) => {
    next[corner] = head[vertex];
    head[vertex] = corner;
  });
  /** @type {(s: number, t: number) => number} */
  const cosine = (s, t) => normals[s] * normals[t] + normals[s + 1] * normals[t + 1] + normals[s + 2] * normals[t + 2];
  const corners = new Float32Array(6 * triangles.length);
  /** @type {number[]} */
  const edges = [];
  for (let corner = 0; corner < triangles.length; corner++) {
    const own = corner - (corner % 3);
    const from = triangles[corner], to = triangles[own + ((corner + 1) % 3)];
    let isEdge = true;
    for (let other = head[from]; other >= 0; other = next[other]) {
      const near = other - (other % 3);
      const isSmooth = cosine(own, near) > CREASE_COSINE;
      const sameFace = faces.length > 0 ? faces[own / 3] === faces[near / 3] : isSmooth;
      if (!sameFace) continue;
      if (near !== own && (triangles[near] === to || triangles[near + 1] === to || triangles[near + 2] === to)) isEdge = false;
      if (isSmooth) for (let k = 0; k < 3; k++) corners[6 * corner + 3 + k] += angles[other] * normals[near + k];
    }
    for (let k = 0; k < 3; k++) corners[6 * corner + k] = positions[3 * from + k];
    if (isEdge) for (const end of [from, to]) edges.push(...positions.subarray(3 * end, 3 * end + 3));
  }
  return { corners, edges: new Float32Array(edges) };
}

/**
 * The same for a body without triangles: a position and a colour for each point. A colour of -1 is that of the part.
 * @type {(mesh: Mesh, colourOf: (value: number) => number[]) => Float32Array}
 */
export function shadePoints({ positions, triangles, values }, colourOf) {
  const points = new Float32Array(triangles.length > 0 ? 0 : 2 * positions.length).fill(-1);
  for (let point = 0; 6 * point < points.length; point++) {
    points.set(positions.subarray(3 * point, 3 * point + 3), 6 * point);
    if (values.length > 0) points.set(colourOf(values[point]), 6 * point + 3);
  }
  return points;
}
