export const MAX_VIDEO_SECONDS = 30 * 60;
export const MAX_VIDEO_BYTES = 8 * 1024 ** 3;
export const MAX_VIDEO_SIDE = 8192;
/** 8K either way up: the largest picture that any level of H.264, HEVC, VP9 or AV1 allows. */
export const MAX_VIDEO_PIXELS = 8192 * 4352;
