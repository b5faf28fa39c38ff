// run: translate --to essl300
// run: translate --to vulkan
// run: translate --to glsl120
void main() {
    gl_TexCoord[1] = gl_MultiTexCoord0;
    gl_FrontColor = gl_Color * gl_LightSource[0].diffuse;
    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
}
