// Draws one skinned character and its shadow on a grid, with WebGL 2. The camera follows it.

const common = `#version 300 es
precision highp float;
uniform vec4 placement;  // Position and heading.
uniform vec2 view;       // The aspect, and the character's height.
const vec3 sun = vec3(-0.36, 0.8, 0.48), haze = vec3(0.80, 0.835, 0.875);
const vec3 back = normalize(vec3(0.72, 0.22, 0.66)), right = normalize(cross(vec3(0.0, 1.0, 0.0), back));
vec4 project(vec3 point) {
    vec3 offset = (point - placement.xyz) / view.y - vec3(0.0, 0.5, 0.0) - 2.6 * back;
    float depth = -dot(offset, back);
    return vec4(3.2 * dot(offset, right) / view.x, 3.2 * dot(offset, cross(back, right)), depth - 0.2, depth);
}
`;

const skinShaders = [`
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;
layout(location = 4) in uvec4 slots;
layout(location = 5) in vec4 weights;
uniform highp sampler2D palette;
out vec3 facing;
out vec2 place;
out vec4 tint;
flat out int is_shadow;
void main() {
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; ++i) {
        for (int row = 0; row < 3; ++row) rows[row] += weights[i] * texelFetch(palette, ivec2(row, slots[i]), 0);
    }
    float sine = sin(placement.w), cosine = cos(placement.w);
    mat3 heading = mat3(cosine, 0.0, -sine, 0.0, 1.0, 0.0, sine, 0.0, cosine);
    vec3 point = placement.xyz + heading * (vec4(position, 1.0) * rows);
    is_shadow = gl_InstanceID;
    if (is_shadow == 1) point -= sun * (point.y - 0.002 * view.y) / sun.y;
    facing = heading * (vec4(normal, 0.0) * rows);
    place = uv;
    tint = colour;
    gl_Position = project(point);
}`, `
uniform sampler2D picture;
uniform vec4 material;
uniform float alpha_cutoff;
in vec3 facing;
in vec2 place;
in vec4 tint;
flat in int is_shadow;
out vec4 shown;
void main() {
    vec4 base = texture(picture, place) * tint;
    if (base.a * material.a < alpha_cutoff) discard;
    vec3 normal = normalize(facing);
    float light = 0.32 + 0.14 * normal.y + 0.6 * max(dot(normal, sun), 0.0) + 0.3 * max(dot(normal, back), 0.0);
    shown = vec4(is_shadow == 1 ? vec3(0.36, 0.39, 0.46) : base.rgb * pow(material.rgb * light, vec3(0.4545)), 1.0);
}`];

const floorShaders = [`
out vec2 ground;
void main() {
    ground = placement.xz + 80.0 * view.y * (vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5);
    gl_Position = project(vec3(ground.x, 0.0, ground.y));
}`, `
in vec2 ground;
out vec4 shown;
void main() {
    vec2 gap = abs(fract(ground + 0.5) - 0.5) / fwidth(ground);
    vec3 grid = vec3(0.53, 0.56, 0.62) + 0.13 * (1.0 - min(min(gap.x, gap.y), 1.0));
    shown = vec4(mix(grid, haze, smoothstep(2.0, 25.0, distance(ground, placement.xz) / view.y)), 1.0);
}`];

export class Stage {
    #gl;
    #skin;
    #floor;
    #palette;
    #meshes = [];
    #height = 0;

    constructor(canvas) {
        this.#gl = canvas.getContext("webgl2");
        this.#skin = this.#makeProgram(skinShaders);
        this.#floor = this.#makeProgram(floorShaders);
        this.#palette = this.#makeTexture(this.#gl.NEAREST);
    }

    /** Takes the place of the meshes shown so far. */
    async show(meshes) {
        const pictures = await Promise.all(meshes.map(decodePicture));
        this.#meshes = meshes.map((mesh, index) => this.#upload(mesh, pictures[index]));
        this.#height = 0;
    }

    /** `palette` has twelve floats for each slot, and `placement` is a position and a heading. */
    draw(palette, placement) {
        const gl = this.#gl;
        this.#height ||= this.#meshes.reduce((most, mesh) => Math.max(most, heightOf(mesh, palette)), 0) || 1;
        const [width, height] = [gl.canvas.clientWidth, gl.canvas.clientHeight].map(side => Math.round(side * devicePixelRatio));
        if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
        gl.viewport(0, 0, width, height);
        gl.clearColor(0.8, 0.835, 0.875, 1);
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
        gl.enable(gl.DEPTH_TEST);
        const use = program => {
            gl.useProgram(program);
            gl.uniform4fv(gl.getUniformLocation(program, "placement"), placement);
            gl.uniform2f(gl.getUniformLocation(program, "view"), width / height, this.#height);
        };
        use(this.#floor);
        gl.bindVertexArray(null);
        gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);

        use(this.#skin);
        gl.activeTexture(gl.TEXTURE1);
        gl.bindTexture(gl.TEXTURE_2D, this.#palette);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 3, palette.length / 12, 0, gl.RGBA, gl.FLOAT, palette);
        gl.uniform1i(gl.getUniformLocation(this.#skin, "palette"), 1);
        gl.activeTexture(gl.TEXTURE0);
        for (const mesh of this.#meshes) {
            gl.bindVertexArray(mesh.layout);
            gl.bindTexture(gl.TEXTURE_2D, mesh.picture);
            gl.uniform4fv(gl.getUniformLocation(this.#skin, "material"), mesh.colour);
            gl.uniform1f(gl.getUniformLocation(this.#skin, "alpha_cutoff"), mesh.alphaCutoff);
            gl.drawElementsInstanced(gl.TRIANGLES, mesh.indices.length, gl.UNSIGNED_INT, 0, 2);
        }
    }

    #makeProgram(sources) {
        const gl = this.#gl;
        const program = gl.createProgram();
        [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((stage, index) => {
            const shader = gl.createShader(stage);
            gl.shaderSource(shader, common + sources[index]);
            gl.compileShader(shader);
            if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
            gl.attachShader(program, shader);
        });
        gl.linkProgram(program);
        return program;
    }

    #makeTexture(filter) {
        const gl = this.#gl;
        const texture = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
        if (filter === gl.NEAREST) gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
        return texture;
    }

    #upload(mesh, image) {
        const gl = this.#gl;
        const layout = gl.createVertexArray();
        gl.bindVertexArray(layout);
        for (const [target, data] of [[gl.ARRAY_BUFFER, mesh.vertices], [gl.ELEMENT_ARRAY_BUFFER, mesh.indices]]) {
            gl.bindBuffer(target, gl.createBuffer());
            gl.bufferData(target, data, gl.STATIC_DRAW);
        }
        // As SinewVertex.
        gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 60, 0);
        gl.vertexAttribPointer(1, 3, gl.FLOAT, false, 60, 12);
        gl.vertexAttribPointer(2, 2, gl.FLOAT, false, 60, 24);
        gl.vertexAttribPointer(3, 4, gl.UNSIGNED_BYTE, true, 60, 32);
        gl.vertexAttribIPointer(4, 4, gl.UNSIGNED_SHORT, 60, 36);
        gl.vertexAttribPointer(5, 4, gl.FLOAT, false, 60, 44);
        for (let attribute = 0; attribute < 6; ++attribute) gl.enableVertexAttribArray(attribute);

        const picture = this.#makeTexture(gl.LINEAR_MIPMAP_LINEAR);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
        gl.generateMipmap(gl.TEXTURE_2D);
        return { ...mesh, layout, picture };
    }
}

/** White for no texture, or for a format that the browser does not read. */
async function decodePicture({ texture, textureWidth }) {
    if (textureWidth > 0) return new ImageData(new Uint8ClampedArray(texture), textureWidth);
    const white = new ImageData(new Uint8ClampedArray([255, 255, 255, 255]), 1);
    return createImageBitmap(new Blob([texture]), { premultiplyAlpha: "none" }).catch(() => white);
}

function heightOf({ vertices }, palette) {
    const floats = new Float32Array(vertices.buffer);
    const shorts = new Uint16Array(vertices.buffer);
    let height = 0;
    for (let at = 0; at < floats.length; at += 15) {
        const [x, y, z, shift] = palette.subarray(12 * shorts[2 * at + 18] + 4);
        height = Math.max(height, x * floats[at] + y * floats[at + 1] + z * floats[at + 2] + shift);
    }
    return height;
}
