//! The bodies of the matrix helpers, which depend on the matrix's size.

use super::Site;

/// `return $R(...);` with what `component` gives for each column and row of the result.
fn matrix_of(site: &Site, component: impl Fn(u8, u8) -> String) -> String {
    let (columns, rows) = (site.result.columns(), site.result.rows());
    let components: Vec<_> = (0..columns * rows).map(|at| component(at / rows, at % rows)).collect();
    format!("return $R({});", components.join(", "))
}

pub(super) fn transpose(site: &Site) -> String {
    matrix_of(site, |column, row| format!("m[{row}][{column}]"))
}

pub(super) fn outer_product(site: &Site) -> String {
    let columns: Vec<_> = (0..site.result.columns()).map(|column| format!("c * r[{column}]")).collect();
    format!("return $R({});", columns.join(", "))
}

pub(super) fn resize(site: &Site) -> String {
    matrix_of(site, |column, row| match column < site.first.columns() && row < site.first.rows() {
        true if site.first.rows() == 1 => format!("m[{column}]"),
        true => format!("m[{column}][{row}]"),
        false => u8::from(column == row).to_string(),
    })
}

/// The four cross products from which a 4x4 matrix's determinant and inverse follow.
const CROSS_PRODUCTS: &str = "
    $3 s = cross(m[0].xyz, m[1].xyz);
    $3 t = cross(m[2].xyz, m[3].xyz);
    $3 u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    $3 v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;";

pub(super) fn determinant(site: &Site) -> String {
    match site.first.rows() {
        2 => "return m[0][0] * m[1][1] - m[1][0] * m[0][1];".to_owned(),
        3 => "return dot(m[0], cross(m[1], m[2]));".to_owned(),
        _ => [CROSS_PRODUCTS, "return dot(s, v) + dot(t, u);"].concat(),
    }
}

pub(super) fn inverse(site: &Site) -> String {
    const THREE: &str = "
        $T cofactors = $T(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
        return transpose(cofactors) / dot(m[0], cofactors[0]);";
    const FOUR: &str = "
        $T cofactors;
        cofactors[0] = $4(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t));
        cofactors[1] = $4(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t));
        cofactors[2] = $4(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s));
        cofactors[3] = $4(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s));
        return transpose(cofactors) / (dot(s, v) + dot(t, u));";
    match site.first.rows() {
        2 => "return $T(m[1][1], -m[0][1], -m[1][0], m[0][0]) / determinant(m);".to_owned(),
        3 => THREE.to_owned(),
        _ => [CROSS_PRODUCTS, FOUR].concat(),
    }
}
