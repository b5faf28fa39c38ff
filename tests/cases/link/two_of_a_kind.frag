// run: link sprite.frag
void main() {}
