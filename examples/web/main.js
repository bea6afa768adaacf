// Plays a pack through the C interface, compiled to WebAssembly.
import createSinew from "./sinew.js";
import { Stage } from "./stage.js";

const sinew = await createSinew();
const stage = new Stage(document.querySelector("canvas"));
const status = document.querySelector("#status");
const scratch = sinew._malloc(64);  // For what the calls give through pointers.
const held = new Set();
let playing = null;

function check(result) {
    if (result !== 0) throw new Error(sinew.UTF8ToString(sinew._sinew_last_error()));
}

/** Calls `make` with somewhere to put a handle, and gives that. */
function handle(make) {
    check(make(scratch));
    return sinew.HEAPU32[scratch / 4];
}

function readMesh(character, index) {
    check(sinew._sinew_get_mesh(character, index, scratch));
    const [vertices, vertexCount, indices, indexCount, texture, textureSize, textureWidth] =
        sinew.HEAPU32.subarray(scratch / 4);
    const [red, green, blue, alpha, alphaCutoff] = sinew.HEAPF32.subarray(scratch / 4 + 7);
    return {
        vertices: sinew.HEAPU8.slice(vertices, vertices + 60 * vertexCount),
        indices: sinew.HEAPU32.slice(indices / 4, indices / 4 + indexCount),
        texture: sinew.HEAPU8.slice(texture, texture + textureSize),
        textureWidth,
        colour: [red, green, blue, alpha],
        alphaCutoff,
    };
}

function loadCharacter(bytes) {
    const pack = sinew._malloc(bytes.length + 1);
    sinew.HEAPU8.set(bytes, pack);
    try {
        return handle(out => sinew._sinew_load_pack_bytes(pack, bytes.length, out));
    } finally {
        sinew._free(pack);
    }
}

async function open(file, name) {
    try {
        const character = loadCharacter(new Uint8Array(await file.arrayBuffer()));
        await stage.show(Array.from({ length: sinew._sinew_mesh_count(character) }, (_, i) => readMesh(character, i)));
        sinew._sinew_free_instance(playing?.hero);
        sinew._sinew_free_workspace(playing?.workspace);
        playing = {
            hero: handle(out => sinew._sinew_new_instance(character, out)),
            workspace: handle(out => sinew._sinew_new_workspace(character, out)),
            walk: sinew._sinew_walk_speed(character),
            run: sinew._sinew_run_speed(character),
            course: 0,
            state: "",
        };
        sinew._sinew_free_character(character);
    } catch (error) {
        status.textContent = `${name}: ${error.message}`;
    }
}

function step(seconds) {
    const { hero, workspace, walk, run } = playing;
    const speed = !held.has("KeyW") ? 0 : held.has("ShiftLeft") || held.has("ShiftRight") ? run : walk;
    if (speed > 0) playing.course += 2 * seconds * (held.has("KeyA") - held.has("KeyD"));
    sinew._sinew_go(hero, speed * Math.sin(playing.course), speed * Math.cos(playing.course), seconds);
    sinew._sinew_update(hero, seconds);
    sinew._sinew_evaluate(hero, workspace, 0);
    const state = sinew.UTF8ToString(sinew._sinew_state(hero));
    if (state !== playing.state) status.textContent = playing.state = state;

    const palette = sinew._sinew_palette(hero, scratch) / 4;
    const slots = sinew.HEAPU32[scratch / 4];
    sinew._sinew_get_placement(hero, scratch);
    stage.draw(sinew.HEAPF32.subarray(palette, palette + 12 * slots), sinew.HEAPF32.subarray(scratch / 4, scratch / 4 + 4));
}

let last = performance.now();
requestAnimationFrame(function frame(now) {
    if (playing) step(Math.min(Math.max(now - last, 0) / 1000, 0.1));
    last = now;
    requestAnimationFrame(frame);
});

addEventListener("keydown", event => held.add(event.code));
addEventListener("keyup", event => held.delete(event.code));
addEventListener("blur", () => held.clear());
addEventListener("dragover", event => event.preventDefault());
addEventListener("drop", event => {
    event.preventDefault();
    for (const file of event.dataTransfer.files) open(file, file.name);
});
await open(await fetch("hero.sinew"), "hero.sinew");
