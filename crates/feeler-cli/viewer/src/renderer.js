// The shaded view. Each distinct mesh is uploaded once, and drawn once for all of its instances.

import { scaleColour } from "./colours.js";
import { matchScreen } from "./dom.js";
import { dot, norm, sub } from "./math.js";
import { shadeMesh, shadePoints } from "./mesh.js";
import { ballRound } from "./scene.js";
/** @import {Camera} from "./camera.js" */
/** @import {Plane} from "./math.js" */
/** @import {Mesh} from "./mesh.js" */
/** @import {Part, Scene} from "./scene.js" */

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in mat4x3 place;
layout(location = 6) in vec3 colour;
uniform mat3 view;
uniform vec3 target, extent;
uniform vec4 section;
uniform float pointSize;
out vec3 facing, tint;
out float beyond;
void main() {
  vec3 point = mat3(place) * position + (place[3] - target);
  gl_Position = vec4(point * view / extent, 1.0);
  facing = (mat3(place) * normal) * view;
  tint = pointSize > 0.0 && normal.x >= 0.0 ? normal : colour;
  // A point is a flat square, which a slanting face right under it would cut in half.
  gl_PointSize = pointSize;
  gl_Position.z -= pointSize > 0.0 ? 0.004 : 0.0;
  beyond = dot(point, section.xyz) - section.w;
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec3 facing, tint;
in float beyond;
uniform float opacity, pointSize;
uniform bool isEdge;
out vec4 pixel;
void main() {
  if (beyond > 0.0) discard;
  vec3 n = facing / max(length(facing), 1e-20) * (gl_FrontFacing ? 1.0 : -1.0);
  float key = max(dot(n, normalize(vec3(-0.45, 0.65, 0.62))), 0.0);
  float fill = max(dot(n, normalize(vec3(0.7, -0.2, 0.6))), 0.0);
  float gloss = pow(max(dot(n, normalize(vec3(-0.25, 0.36, 0.9))), 0.0), 40.0);
  vec3 lit = pointSize > 0.0 ? tint : tint * (0.42 + 0.5 * key + 0.16 * fill + 0.1 * abs(n.z)) + 0.14 * gloss;
  pixel = vec4(isEdge ? 0.3 * tint : min(lit, 1.0), 1.0) * opacity;
}`;

/** In CSS pixels. */
const POINT_SIZE = 4;
/** Three axes, an origin and a colour. */
const INSTANCE_FLOATS = 15;

/** @typedef {{buffer: WebGLBuffer, count: number}} Batch */
/** @typedef {{corners: Batch, edges: Batch, points: Batch, solid: Batch, faint: Batch}} Uploaded */

export class Renderer {
  /** @param {HTMLCanvasElement} canvas @param {WebGL2RenderingContext} gl @param {Scene} scene */
  constructor(canvas, gl, { meshes, scaleEnd }) {
    this.canvas = canvas;
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [type, source] of new Map([[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]])) {
      const shader = gl.createShader(type);
      if (!shader) throw new Error("the graphics context is lost");
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(this.program) ?? "");
    gl.useProgram(this.program);
    /** @type {Map<Mesh, Uploaded>} */
    this.uploaded = new Map(meshes.map((mesh) => {
      const { corners, edges } = shadeMesh(mesh);
      const [solid, faint] = [0, 1].map(() => this.fill(new Float32Array(), INSTANCE_FLOATS));
      const points = this.fill(shadePoints(mesh, (value) => scaleColour(value / scaleEnd)), 6);
      return [mesh, { corners: this.fill(corners, 6), edges: this.fill(edges, 3), points, solid, faint }];
    }));
    /** Positions go to the card relative to its centre, since the card has single precision only. */
    this.bounds = ballRound([]);
  }

  /** @param {Float32Array} numbers @param {number} each @param {WebGLBuffer} buffer @returns {Batch} */
  fill(numbers, each, buffer = this.gl.createBuffer()) {
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, buffer);
    this.gl.bufferData(this.gl.ARRAY_BUFFER, numbers, this.gl.STATIC_DRAW);
    return { buffer, count: numbers.length / each };
  }

  /** @param {Part[]} parts */
  place(parts) {
    this.bounds = ballRound(parts);
    /** @type {Map<Mesh, {solid: number[], faint: number[]}>} */
    const lists = new Map([...this.uploaded.keys()].map((mesh) => [mesh, { solid: [], faint: [] }]));
    for (const { mesh, place, colour, faint } of parts) {
      lists.get(mesh)?.[faint ? "faint" : "solid"].push(...place.axes.flat(), ...sub(place.origin, this.bounds.centre), ...colour);
    }
    for (const [mesh, uploaded] of this.uploaded) {
      for (const key of /** @type {const} */ (["solid", "faint"])) {
        uploaded[key] = this.fill(new Float32Array(lists.get(mesh)?.[key] ?? []), INSTANCE_FLOATS, uploaded[key].buffer);
      }
    }
  }

  /** @param {Camera} camera @param {Plane | undefined} section @param {boolean} seeThrough */
  draw(camera, section, seeThrough) {
    const { gl, canvas, bounds } = this;
    matchScreen(canvas);
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const ability of [gl.DEPTH_TEST, gl.BLEND, gl.POLYGON_OFFSET_FILL]) gl.enable(ability);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.polygonOffset(1, 1);
    const target = sub(camera.target, bounds.centre);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => size / (2 * camera.zoom));
    gl.uniformMatrix3fv(this.uniform("view"), false, [...camera.right, ...camera.up, ...camera.back]);
    gl.uniform3fv(this.uniform("target"), target);
    gl.uniform3f(this.uniform("extent"), width, height, -1.01 * (bounds.radius + norm(target)));
    const cut = section ? [...section.normal, dot(section.normal, sub(section.point, camera.target))] : [0, 0, 0, 1];
    gl.uniform4fv(this.uniform("section"), cut);
    gl.depthMask(!seeThrough);
    this.pass("solid", "corners", seeThrough ? 0.2 : 1);
    this.pass("solid", "edges", seeThrough ? 0.5 : 0.9);
    this.pass("solid", "points", 1);
    gl.depthMask(false);
    this.pass("faint", "corners", 0.05);
    this.pass("faint", "edges", 0.12);
  }

  /** @param {string} name */
  uniform(name) {
    return this.gl.getUniformLocation(this.program, name);
  }

  /** @param {"solid" | "faint"} which @param {"corners" | "edges" | "points"} what @param {number} opacity */
  pass(which, what, opacity) {
    const { gl } = this;
    const isEdge = what === "edges";
    gl.uniform1f(this.uniform("opacity"), opacity);
    gl.uniform1i(this.uniform("isEdge"), Number(isEdge));
    gl.uniform1f(this.uniform("pointSize"), what === "points" ? POINT_SIZE * devicePixelRatio : 0);
    const mode = { corners: gl.TRIANGLES, edges: gl.LINES, points: gl.POINTS }[what];
    for (const { [which]: instances, [what]: vertices } of this.uploaded.values()) {
      if (instances.count === 0 || vertices.count === 0) continue;
      gl.disableVertexAttribArray(1);
      this.feed(vertices, 0, isEdge ? 1 : 2, 0);
      this.feed(instances, 2, INSTANCE_FLOATS / 3, 1);
      gl.drawArraysInstanced(mode, 0, vertices.count, instances.count);
    }
  }

  /**
   * Feeds `count` attributes of three floats each from a buffer.
   * @param {Batch} batch @param {number} first @param {number} count @param {number} divisor
   */
  feed(batch, first, count, divisor) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, batch.buffer);
    for (let k = 0; k < count; k++) {
      gl.enableVertexAttribArray(first + k);
      gl.vertexAttribPointer(first + k, 3, gl.FLOAT, false, 12 * count, 12 * k);
      gl.vertexAttribDivisor(first + k, divisor);
    }
  }
}
