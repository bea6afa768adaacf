// How much of a pixel the lines at whole numbers cover. Lines finer than a pixel fade and do not flicker.
float grid_cover(vec2 place, vec2 pixel, float half_width) {
    vec2 to_line = abs(fract(place + 0.5) - 0.5);
    vec2 drawn = max(vec2(half_width), 0.6 * pixel);
    vec2 cover = clamp((drawn - to_line) / pixel + 0.5, 0.0, 1.0) * (half_width / drawn);
    cover *= clamp(1.5 - 4.0 * pixel, 0.0, 1.0);
    return max(cover.x, cover.y);
}

// A line every metre, and fainter ones every quarter.
float metre_grid(vec2 place) {
    vec2 pixel = fwidth(place) + 1e-6;
    return max(grid_cover(place, pixel, 0.008), 0.3 * grid_cover(4.0 * place, 4.0 * pixel, 0.014));
}
